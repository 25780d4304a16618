process align {
    tag "$size"
    memory '8000 MB'
    time '10h'

    input:
    val size

    script:
    "/usr/bin/python3 $projectDir/task.py $size"
}

workflow {
    align(Channel.fromList(System.getenv('SIZES').tokenize()))
}
