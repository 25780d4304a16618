# packaging/make-rpm builds the tree, and defines the macros that name it and its versions.

# The same package from any builder: no debug package, no rewriting of jars or scripts, and a payload that EL8 reads.
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none
%global _binary_payload w6.gzdio
%global _binary_filedigest_algorithm 8
# Its libraries are for Slurm and its own JVM alone.
%global __provides_exclude .*

Name: sadvise
Version: %{sadvise_version}
Release: %{sadvise_release}.slurm%{slurm_series}%{?dist}
Summary: Submission advisor for Slurm %{slurm_series}
License: LicenseRef-sadvise
Packager: Local build <root@localhost>
Group: Applications/System
Requires: java-%{java_release}-openjdk-headless
Requires(pre): shadow-utils
# Not required, because many sites install Slurm from source. The second name is OpenHPC's.
Conflicts: slurm < %{slurm_series}, slurm > %{slurm_series}.999
Conflicts: slurm-ohpc < %{slurm_series}, slurm-ohpc > %{slurm_series}.999

%description
Advises on a job's memory, time and CPUs as it is submitted, from the
cluster's nodes and the user's earlier runs. Installing does not switch it on.

%install
mkdir -p %{buildroot}
cp -a %{tree} %{buildroot}/usr
cd %{buildroot}/usr
gzip -9n share/man/man?/*
strip --strip-unneeded bin/sadvised lib/sadvise.so lib/sadvise/sadvise-epilog lib/sadvise/native/*.so
chmod 755 lib/sadvise/native/*.so
# It is sourced, not run.
sed -i '1{/^#!/d}' share/bash-completion/completions/sadvise

%pre
# An account that exists is kept, so a site can make it first with the uid that its other hosts have.
getent passwd sadvise >/dev/null ||
  useradd --system --no-create-home --home-dir /var/lib/sadvise --shell /sbin/nologin --comment "Submission advisor" sadvise

%preun
[ "$1" = 0 ] || exit 0
/usr/lib/sadvise/check-unused || exit
if [ -d /run/systemd/system ]; then
  systemctl disable --now sadvise.service sadvise-sstat.socket || :
fi

%postun
# The account, /etc/sadvise and /var/lib/sadvise stay: the audit log cannot be rebuilt.
[ "$1" = 0 ] || exit 0
find /etc/slurm/plugstack.conf.d -lname /usr/share/sadvise/plugstack.conf -delete 2>/dev/null || :
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload || :
fi

%transfiletriggerin -- /usr/lib/sadvise /usr/lib/jvm
# Runs at the end of a transaction that installed sadvise or a Java. The class-data archive is tied to both, and an
# update of Java deletes the files of a service that is running. It enables and starts nothing.
cat >/dev/null
(umask 022 && /usr/lib/sadvise/make-archive %{runtime_java_home}/bin/java /usr/lib/sadvise) ||
  echo "sadvise: no class-data archive was made, so it will start more slowly; see \"sadvise doctor\"" >&2
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload || :
  systemctl try-restart sadvise.service || :
fi

%files
/usr/bin/*
/usr/lib/*.so
/usr/lib/sadvise
%ghost %missingok %attr(0444,root,root) /usr/lib/sadvise/sadvise.jsa
/usr/lib/systemd/system/*
/usr/share/sadvise
/usr/share/bash-completion/completions/*
/usr/share/zsh/site-functions/*
%doc /usr/share/man/man?/*
%doc /usr/share/doc/sadvise

%changelog
* Thu Dec 31 2026 Local build <root@localhost> - %{sadvise_version}-%{sadvise_release}.slurm%{slurm_series}
- Built from a checkout, whose CHANGELOG.md has the changes.
