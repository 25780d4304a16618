-- Written by "sadvise policy export lua". Change the site config and export it
-- again, also when grants, partitions, nodes or the members of a group change.

--@DATA@

local UNLIMITED = math.huge
local SUMMED = { cpus = true, gpus = true, nodes = true }
local max, min, floor, ceil = math.max, math.min, math.floor, math.ceil

local function given(value, unset)
  if value == nil or value == 0 or value >= unset then return nil end
  return value
end
local function count(value) return given(value, slurm.NO_VAL) end
local function small(value) return given(value, slurm.NO_VAL16) end
local function text(value) return value or "" end
local function filled(value) return value ~= "" and value or nil end
local function per(amount, parts) return parts > 0 and ceil(amount / parts) or 0 end

local function split(list, separators)
  local words = {}
  for word in text(list):gmatch("[^" .. separators .. "]+") do words[#words + 1] = word end
  return words
end

-- The count and the type in "gres:gpu:a100:2", "gres/gpu=2" or plain "gres:gpu".
local function gpus_in(tres)
  local sum, kind, entries = nil, "", 0
  for _, entry in ipairs(split(tres, ",")) do
    local rest = entry:gsub("^gres[:/]", ""):match("^gpu(.*)$")
    if rest == "" or (rest and rest:match("^[:=]")) then
      sum, entries = (sum or 0) + (tonumber(rest:match("[:=](%d+)$")) or 1), entries + 1
      kind = entries == 1 and rest:gsub("[:=]%d+$", ""):sub(2):lower() or ""
    end
  end
  return sum, kind
end

local function array_width(spec)
  local seen, tasks = {}, 0
  for _, range in ipairs(split(text(spec):gsub("%%.*", ""):gsub("[%[%]]", ""), ",")) do
    local first, last, step = range:match("^(%d+)%-?(%d*):?(%d*)$")
    if first then
      first = tonumber(first)
      -- Slurm has not yet checked the indices, and its own ceiling is four million.
      for index = first, min(tonumber(last) or first, 4000001), max(1, tonumber(step) or 1) do
        if not seen[index] then seen[index], tasks = true, tasks + 1 end
        if tasks > WIDEST_ARRAY then break end
      end
    end
  end
  return min(tasks, given(tonumber(text(spec):match("%%(%d+)") or 0), UNLIMITED) or tasks)
end

-- How many nodes a list such as "n[1-4,7],m2" names.
local function hosts_in(list)
  local hosts = 0
  local plain = text(list):gsub("[^,%[]*%[([^%]]*)%][^,]*", function(ranges)
    for first, last in ranges:gmatch("(%d+)%-?(%d*)") do hosts = hosts + (tonumber(last) or first) - first + 1 end
    return ""
  end)
  return floor(hosts) + #split(plain, ",")
end

-- The part of a request that a submission and a job's record name alike.
local function request(job)
  local per_job, job_kind = gpus_in(job.tres_per_job)
  local per_node, node_kind = gpus_in(filled(job.tres_per_node) or job.tres_per_socket)
  local per_task, task_kind = gpus_in(job.tres_per_task)
  return {
    partition = filled(job.partition), account = filled(job.account), qos = filled(job.qos), features = filled(job.features),
    gpus_per_job = per_job, gpus_per_node = per_node, gpus_per_task = per_task,
    gpu_type = filled(job_kind) or filled(node_kind) or filled(task_kind),
    cpus_per_gpu = gpus_in(job.cpus_per_tres), mem_per_gpu = gpus_in(job.mem_per_tres),
    mem_per_node = job.min_mem_per_node, mem_per_cpu = job.min_mem_per_cpu,
    min_nodes = (job.min_nodes ~= 1 or count(job.max_nodes)) and count(job.min_nodes) or nil,
    max_nodes = count(job.max_nodes), least_cpus = small(job.pn_min_cpus),
    time = job.time_limit ~= slurm.NO_VAL and job.time_limit or nil,
  }
end

-- The kinds of node that have the job's features, or else all of the partition's.
local function candidates(job, partition)
  local wanted, found = split(job.features, "&,|"), {}
  local either = text(job.features):find("|")
  if text(job.features):find(either and "[^%w_.:=+|-]" or "[^%w_.:=+&,-]") then return partition.nodes end
  for _, node in ipairs(partition.nodes) do
    local present = 0
    for _, feature in ipairs(wanted) do present = present + (node.features[feature] and 1 or 0) end
    if present >= (either and 1 or #wanted) then found[#found + 1] = node end
  end
  return #found > 0 and found or partition.nodes
end

-- How tasks, CPUs and GPUs lie on a number of nodes; nil asks for the fewest.
local function layout(job, partition, asked)
  local nodes = asked or 1
  if job.tasks then
    nodes = max(min(nodes, job.tasks), job.tasks_per_node and not asked and ceil(job.tasks / job.tasks_per_node) or 1)
  end
  local tasks = job.tasks or nodes * (job.tasks_per_node or 1)
  local gpus = max(job.gpus_per_job or 0, nodes * (job.gpus_per_node or 0), tasks * (job.gpus_per_task or 0))
  local per_gpu = job.cpus_per_gpu or (not job.cpus_per_task and partition.cpus_per_gpu) or 0
  local per_task, least = job.cpus_per_task or 1, max(job.least_cpus or 0, ceil(gpus / nodes) * per_gpu)
  return { nodes = nodes, tasks = tasks, gpus = gpus, per_task = per_task, least = least,
    cpus = max(tasks * per_task, nodes * least), cpus_per_node = max(ceil(tasks / nodes) * per_task, least) }
end

-- The CPUs that a layout holds on one kind of node, those of them that it may use, and its GPUs.
local function share(job, partition, at, node)
  local usable = min(node.threads, job.threads or node.threads)
  if (job.exclusive or partition.whole_nodes) and node.cpus > 0 then
    return max(at.cpus, at.nodes * node.cpus), max(at.cpus, at.nodes * max(1, floor(node.cpus / node.threads) * usable)),
      max(at.gpus, at.nodes * (node.gpus[text(job.gpu_type)] or 0))
  end
  if not partition.whole_cores or node.threads == 1 then return at.cpus, at.cpus, at.gpus end
  local own_cores = (partition.core_per_task or job.core_per_task) and at.least <= at.per_task
  local per_task = own_cores and ceil(at.per_task / usable) * usable or at.per_task
  local wanted = max(at.tasks * per_task, at.nodes * at.least)
  local even = at.tasks == at.nodes or at.tasks == at.nodes * (job.tasks_per_node or 0)
  local each_node = at.nodes == 1 or (even and wanted == at.tasks * per_task)
  local cores = each_node and at.nodes * ceil(floor(wanted / at.nodes) / usable) or floor(wanted / usable)
  return max(wanted, cores * node.threads), max(wanted, cores * usable), at.gpus
end

-- The least that a layout holds on any kind of node that fits it, and the least memory of such a node.
local function allocation(job, partition, at, nodes)
  local held
  for _, node in ipairs(nodes) do
    local fits = (node.cpus == 0 or node.cpus >= floor(at.cpus / at.nodes))
      and (node.gpus[text(job.gpu_type)] or 0) >= floor(at.gpus / at.nodes)
    if fits or #nodes == 1 then
      local cpus, usable, gpus = share(job, partition, at, node)
      held = held or { cpus = cpus, usable = usable, gpus = gpus, size = node.memory }
      held = { cpus = min(held.cpus, cpus), usable = min(held.usable, usable), gpus = min(held.gpus, gpus),
        size = min(held.size, node.memory) }
    end
  end
  return held or { cpus = at.cpus, usable = at.cpus, gpus = at.gpus }
end

-- What the job will get in one partition: MiB, minutes and counts. sadvise's JobFigures is the same arithmetic.
local function figures(job, name)
  local partition = PARTITIONS[name] or { nodes = {}, max_time = 0 }
  local nodes, at = candidates(job, partition), layout(job, partition, job.min_nodes)
  local most_cpus, most_gpus, smallest = 0, 0, nil
  for _, node in ipairs(nodes) do
    most_cpus, most_gpus = max(most_cpus, node.cpus), max(most_gpus, node.gpus[text(job.gpu_type)] or 0)
    smallest = min(smallest or node.memory, node.memory)
  end
  -- What Slurm is free to place is judged on the fewest of the largest nodes.
  local free = job.min_nodes and (job.max_nodes or 0) > job.min_nodes or not job.min_nodes
    and ((at.tasks > 1 and not job.tasks_per_node) or (not job.tasks and (job.gpus_per_job or 0) > 1))
  if free then at = layout(job, partition, max(at.nodes, per(at.cpus, most_cpus), per(at.gpus, most_gpus))) end
  local most_nodes = min(job.max_nodes or 0, job.gpus_per_job or UNLIMITED)
  local widest = most_nodes > at.nodes and layout(job, partition, most_nodes) or at
  local held, held_widest = allocation(job, partition, at, nodes), allocation(job, partition, widest, nodes)

  local per_node, per_cpu, per_gpu = job.mem_per_node, job.mem_per_cpu, job.mem_per_gpu
  if not (per_node or per_cpu or per_gpu) then
    per_node, per_cpu, per_gpu = partition.mem_per_node, partition.mem_per_cpu, at.gpus > 0 and partition.mem_per_gpu
  end
  local amount, memory, total = per_gpu or per_cpu or per_node
  if not given(amount, UNLIMITED) then
    memory = amount and (held.size or smallest or UNLIMITED) or smallest or 0
  elseif per_gpu then
    memory, total = amount * max(1, ceil(held.gpus / at.nodes)), amount * max(1, held.gpus)
  elseif per_cpu then
    memory, total = amount * max(at.cpus_per_node, floor(held.usable / at.nodes)), amount * held.usable
  else
    memory, total = amount, amount * at.nodes
  end
  local cpus = max(held.cpus, per(total or 0, partition.max_mem_per_cpu or 0))
  total = total or memory * at.nodes
  return {
    mem = memory, cpus = max(cpus, held_widest.cpus), gpus = max(held.gpus, held_widest.gpus), nodes = widest.nodes,
    time = count(job.time) or (not job.time and partition.default_time) or partition.max_time or UNLIMITED,
    array_width = job.array_width or 0, gpus_asked = at.gpus,
    mem_per_cpu = per(total, cpus), cpus_per_gpu = per(cpus, held.gpus), mem_per_gpu = per(total, held.gpus),
  }
end

local function matches(set, values)
  for _, value in ipairs(values) do if set[value] then return true end end
  return false
end

local function covers(limit, job, owner, partition)
  local today = os.date("%Y-%m-%d")
  if limit.from and today < limit.from or limit.until_ and today > limit.until_ then return false end
  if limit.interactive ~= nil and limit.interactive ~= owner.interactive then return false end
  local place = {
    users = { owner.name }, groups = { "user " .. owner.name, string.format("gid %d", owner.gid) },
    accounts = { text(job.account):lower() }, qos = { text(job.qos):lower() }, partitions = { partition },
  }
  for test, set in pairs(limit.only) do
    if not matches(set, place[test]) then return false end
  end
  for test, set in pairs(limit.exempt) do
    if matches(set, place[test]) then return false end
  end
  return true
end

-- The worst of each figure over the job's partitions that a limit covers; nil if it covers none.
local function worst(limit, job, owner)
  local found
  for _, partition in ipairs(split(job.partition or DEFAULT_PARTITION, ",")) do
    if covers(limit, job, owner, partition) then
      found = found or {}
      for measure, amount in pairs(figures(job, partition)) do found[measure] = max(found[measure] or 0, amount) end
    end
  end
  return found
end

local function is_granted(limit, job, owner, measure, amount)
  for _, grant in ipairs(limit.grants) do
    if (grant.user == owner.name or grant.account == text(job.account):lower()) and os.time() < grant.expires
      and (not grant.most or amount <= (grant.most[measure] or -1)) then
      return true
    end
  end
  return false
end

local function answer(refusal)
  if not refusal then return slurm.SUCCESS end
  slurm.log_user("%s", refusal)
  return slurm.ESLURM_ACCESS_DENIED or slurm.ERROR
end

-- Why a job is refused, or nil.
-- others: the job's earlier heterogeneous components. before: what an update changes; only a change for the worse counts.
local function judge(job, owner, others, before)
  for _, limit in ipairs(LIMITS) do
    local now = not (limit.takes_reason and owner.has_reason) and worst(limit, job, owner)
    local was = now and before and worst(limit, before, owner)
    for _, bound in ipairs(now and limit.bounds or {}) do
      local measure, amount = bound.measure, now[bound.measure]
      if not is_granted(limit, job, owner, measure, UNLIMITED) then
        if job.layout_unknown and bound.depends_on_tasks then
          return "Set NumTasks and CPUsPerTask together, so that the site's limits can be checked."
        elseif job.nodes_unknown and SUMMED[measure] then
          return "Set NumNodes with ReqNodeList, so that the site's limits can be checked."
        elseif job.component and SUMMED[measure] and amount > (was and was[measure] or 0) then
          return "The site's limits bound a heterogeneous job's sum, which cannot be checked here. Submit the job again."
        end
      end
      for _, other in ipairs(SUMMED[measure] and amount > 0 and others or {}) do
        amount = amount + ((worst(limit, other, owner) or {})[measure] or 0)
      end
      local over = bound.most and amount > bound.most and not (was and now[measure] <= was[measure])
      local under = bound.least and amount < bound.least and not (was and amount >= was[measure])
      if (over or under) and not is_granted(limit, job, owner, measure, amount) then return bound.message end
    end
  end
  return nil
end

local function is_reason(words) return #(text(words):match("%S.*%S") or "") >= SHORTEST_REASON end
local function in_comment(job) return is_reason(text(job.comment):match("^reason=(.*)")) end

local function has_reason(job)
  if in_comment(job) or is_reason(job.environment and job.environment.SADVISE_REASON) then return true end
  -- sadvise's plugin puts it here, as salloc, srun and --export=NONE send no environment.
  for _, variable in pairs(job.spank_job_env or {}) do
    if is_reason(variable:match("^SADVISE_REASON=(.*)")) then return true end
  end
  for line in text(job.script):gmatch("#%s*sadvise:([^\n]*)") do
    if is_reason(line:match('reason%s*=%s*"([^"]*)"') or line:match("reason%s*=%s*'([^']*)'") or line:match("reason%s*=%s*(%S+)"))
    then return true end
  end
  return false
end

-- By user, the heterogeneous job that is being submitted: Slurm calls once for each component, in order.
local submitting = {}

function slurm_job_submit(job_desc, part_list, submit_uid)
  local job, offset = request(job_desc), job_desc.het_job_offset
  job.account, job.qos = job.account or job_desc.default_account, job.qos or filled(job_desc.default_qos) or "normal"
  job.tasks, job.tasks_per_node = count(job_desc.num_tasks), small(job_desc.ntasks_per_node)
  job.cpus_per_task, job.threads = small(job_desc.cpus_per_task), small(job_desc.threads_per_core)
  job.core_per_task = job_desc.ntasks_per_core == 1
  local tasks_per_gpu, gpus = small(job_desc.ntasks_per_tres), layout(job, {}, job.min_nodes).gpus
  if tasks_per_gpu and gpus > 0 then
    job.tasks = max(job.tasks or 0, gpus * tasks_per_gpu)
  elseif tasks_per_gpu and job.tasks then
    job.gpus_per_job = per(job.tasks, tasks_per_gpu)
  end
  job.exclusive, job.array_width = job_desc.shared == 0, array_width(job_desc.array_inx)
  local whole = count(offset) and submitting[job_desc.user_id] or {
    name = text(job_desc.user_name), gid = job_desc.group_id, interactive = job_desc.script == nil, components = {} }
  whole.has_reason = whole.has_reason or has_reason(job_desc)
  local refusal = judge(job, whole, whole.components)
  table.insert(whole.components, job)
  if offset == 0 then submitting[job_desc.user_id] = whole end
  -- A job's record does not show these, and an update must be judged with them.
  if job.exclusive or job.threads or job.core_per_task then
    job_desc.admin_comment = (text(job_desc.admin_comment) .. (job.exclusive and " sadvise:exclusive" or "")
      .. (job.core_per_task and " sadvise:core-per-task" or "")
      .. (job.threads and string.format(" sadvise:threads=%d", job.threads) or "")):gsub("^ ", "")
  end
  return answer(refusal)
end

-- A job as its record shows it, after an update. The record has CPUs, for the job and for each node, and not tasks.
local function recorded(job_rec, update)
  local job, notes = request(job_rec), text(job_rec.admin_comment)
  job.exclusive, job.threads = notes:find("sadvise:exclusive"), tonumber(notes:match("sadvise:threads=(%d+)") or "")
  job.core_per_task, job.array_width = notes:find("sadvise:core-per-task", 1, true), job_rec.array_task_cnt
  local partition = PARTITIONS[split(job.partition, ",")[1] or ""] or {}
  if job.mem_per_node == partition.mem_per_node and job.mem_per_cpu == partition.mem_per_cpu and partition.mem_per_gpu then
    job.mem_per_node, job.mem_per_cpu = nil, nil
  end
  local nodes, cpus = job.min_nodes or 1, count(job_rec.min_cpus) or 1
  local gpus = tonumber(text(job_rec.tres_fmt_req_str):match("gres/gpu=(%d+)") or "")
  local tasks = job.gpus_per_task and (gpus and ceil(gpus / job.gpus_per_task) or cpus)
  local one_share_a_node = job.max_nodes and cpus == nodes * (job.least_cpus or 1)

  local changed = update and request(update) or {}
  if changed.mem_per_node or changed.mem_per_cpu or changed.mem_per_gpu then job.mem_per_node, job.mem_per_cpu = nil, nil end
  for field, value in pairs(changed) do job[field] = value end
  if update and update.tres_per_node and not changed.gpus_per_node then job.gpus_per_node = nil end
  if update and count(update.min_cpus) then cpus, one_share_a_node = update.min_cpus, false end
  if update and small(update.cpus_per_task) and count(update.num_tasks) then
    job.tasks, job.cpus_per_task = update.num_tasks, update.cpus_per_task
    if cpus > job.tasks * job.cpus_per_task then job.tasks = ceil(cpus / job.cpus_per_task) end
    return job
  end
  local least = job.least_cpus or 1
  job.cpus_per_task = least > 1 and (cpus % least == 0 and least or 1) or nil
  job.tasks = not one_share_a_node and max(ceil(cpus / (job.cpus_per_task or 1)), job.min_nodes or 1) or nil
  if tasks then
    job.gpus_per_job, job.gpus_per_task = max(tasks, job.min_nodes or 1) * job.gpus_per_task, nil
  end
  return job
end

-- "scontrol update" must not be a way round, and must not be refused for what the job already has.
function slurm_job_modify(job_desc, job_rec, part_list, modify_uid)
  if modify_uid == 0 then return slurm.SUCCESS end
  local tasks, per_task = count(job_desc.num_tasks), small(job_desc.cpus_per_task)
  -- Slurm leaves the record's CPUs as they were, and the next update is judged by them.
  if tasks and per_task and not count(job_desc.min_cpus) then job_desc.min_cpus = tasks * per_task end
  local before, job = recorded(job_rec), recorded(job_rec, job_desc)
  job.layout_unknown = not (tasks and per_task) and max(tasks or 1, per_task or 1, small(job_desc.ntasks_per_node) or 1) > 1
  -- Slurm 22.05 gives such a job all of the nodes that it names, and 26.05 only as many as it asked for.
  job.nodes_unknown = not job.max_nodes and hosts_in(job_desc.req_nodes) > (job.min_nodes or 1)
  local throttle = tonumber(text(job_desc.array_inx))
  if throttle and job.array_width then
    -- The record does not show the earlier throttle.
    before.array_width, job.array_width = 0, min(job.array_width, given(throttle, UNLIMITED) or UNLIMITED)
  end
  job.component = count(job_rec.het_job_id)
  local owner = { name = text(job_rec.user_name or job_desc.user_name), gid = job_rec.group_id,
    interactive = job_rec.script == nil, has_reason = in_comment(job_desc) }
  local refusal = judge(job, owner, {}, before)
  -- Before Slurm 23.02, the user is not shown the message.
  if refusal then slurm.log_info("%s", string.format("sadvise: refused an update of job %d: %s", job_rec.job_id, refusal)) end
  return answer(refusal)
end
