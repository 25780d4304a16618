-- Written by "sadvise policy export lua". Change the site config and export it
-- again, also when partitions, their defaults or the members of a group change.
-- This file cannot see overrides: a limit that takes a reason needs it with
-- each job, and one that an admin has lifted in sadvise still holds here.

--@DATA@

local UNLIMITED = math.huge

local function given(value, unset)
  if value == nil or value == 0 or value >= unset then return nil end
  return value
end
local function count(value) return given(value, slurm.NO_VAL) end
local function small(value) return given(value, slurm.NO_VAL16) end
local function text(value) if value == nil then return "" end return value end

local function split(list)
  local words = {}
  for word in text(list):gmatch("[^,]+") do words[#words + 1] = word end
  return words
end

-- The count in "gres:gpu:a100:2", "gres/gpu=2" or plain "gres:gpu".
local function gpu_count(tres)
  for _, entry in ipairs(split(tres)) do
    local rest = entry:gsub("^gres[:/]", ""):match("^gpu(.*)$")
    if rest == "" or (rest and rest:match("^[:=]")) then return tonumber(rest:match("[:=](%d+)$")) or 1 end
  end
  return nil
end

local function array_width(spec)
  if text(spec) == "" then return 0 end
  local seen, tasks = {}, 0
  for _, range in ipairs(split((spec:gsub("%%.*", ""):gsub("[%[%]]", "")))) do
    local first, last, step = range:match("^(%d+)%-?(%d*):?(%d*)$")
    if first then
      first = tonumber(first)
      -- Slurm has not yet checked the indices, and its own ceiling is four million.
      for index = first, math.min(tonumber(last) or first, 4000001), math.max(1, tonumber(step) or 1) do
        if not seen[index] then seen[index], tasks = true, tasks + 1 end
        if tasks > WIDEST_ARRAY then break end
      end
    end
  end
  return math.min(tasks, given(tonumber(spec:match("%%(%d+)")), UNLIMITED) or tasks)
end

-- How tasks, CPUs and GPUs lie on a number of nodes; nil asks for the fewest.
local function layout(job, asked)
  local ntasks, per_node = count(job.num_tasks), small(job.ntasks_per_node)
  local nodes = asked or 1
  if ntasks then
    nodes = math.max(math.min(nodes, ntasks), per_node and not asked and math.ceil(ntasks / per_node) or 1)
  end
  local tasks = ntasks or nodes * (per_node or 1)
  local gpus = gpu_count(job.tres_per_job) or 0
  gpus = math.max(gpus, nodes * (gpu_count(job.tres_per_node) or gpu_count(job.tres_per_socket) or 0))
  gpus = math.max(gpus, tasks * (gpu_count(job.tres_per_task) or 0))
  local per_task = small(job.cpus_per_task) or 1
  local floor = math.max(small(job.pn_min_cpus) or 0, math.ceil(gpus / nodes) * (gpu_count(job.cpus_per_tres) or 0))
  return { nodes = nodes, tasks = tasks, gpus = gpus, cpus = math.max(tasks * per_task, nodes * floor),
    cpus_per_node = math.max(math.ceil(tasks / nodes) * per_task, floor) }
end

-- What the job will get, with the defaults of its partition: MiB a node, minutes and counts.
local function measure(job, partition)
  local asked = count(job.min_nodes)
  local fewest = layout(job, asked)
  -- Tasks that Slurm is free to place are judged on the fewest of the largest nodes.
  local most = count(job.max_nodes) or asked
  local free = (asked and most > asked) or (not asked and fewest.tasks > 1 and not small(job.ntasks_per_node))
  local needed = free and partition.most_cpus and math.ceil(fewest.cpus / partition.most_cpus) or 0
  local packed = needed > fewest.nodes and layout(job, needed) or fewest
  local gpus_per_node = math.ceil(packed.gpus / packed.nodes)
  local per_node, per_cpu, per_gpu = job.min_mem_per_node, job.min_mem_per_cpu, gpu_count(job.mem_per_tres)
  if per_node == nil and per_cpu == nil and per_gpu == nil then
    per_gpu = packed.gpus > 0 and partition.mem_per_gpu or nil
    if not per_gpu then per_node, per_cpu = partition.mem_per_node, partition.mem_per_cpu end
  end
  local memory = per_gpu and per_gpu * math.max(1, gpus_per_node) or per_cpu and per_cpu * packed.cpus_per_node or per_node
  local time = count(job.time_limit) or (job.time_limit == slurm.NO_VAL and partition.default_time) or partition.max_time
  return {
    memory = given(memory, UNLIMITED) or partition.smallest_memory or 0,
    time = time or UNLIMITED,
    cpus = math.max(fewest.cpus, job.shared == 0 and fewest.nodes * (partition.fewest_cpus or 0) or 0),
    gpus = fewest.gpus,
    nodes = math.max(packed.nodes, math.min(most or 0, count(job.num_tasks) or UNLIMITED)),
    array_width = array_width(job.array_inx),
  }
end

local function any(set, values)
  for _, value in ipairs(values) do if set[value] then return true end end
  return false
end

local function all(set, values)
  for _, value in ipairs(values) do if not set[value] then return false end end
  return #values > 0
end

local function covers(limit, who)
  if limit.from and who.today < limit.from or limit.until_ and who.today > limit.until_ then return false end
  for test, set in pairs(limit.only) do
    if not any(set, who[test]) then return false end
  end
  for test, set in pairs(limit.exempt) do
    if (test == "partitions" and all or any)(set, who[test]) then return false end
  end
  return true
end

local function has_reason(job)
  local reason = job.environment and job.environment.SADVISE_REASON
  if reason == nil then
    for line in text(job.script):gmatch("#%s*sadvise:([^\n]*)") do
      reason = line:match('reason%s*=%s*"([^"]*)"') or line:match("reason%s*=%s*'([^']*)'")
        or line:match("reason%s*=%s*(%S+)") or reason
    end
  end
  return #(text(reason):match("%S.*%S") or "") >= SHORTEST_REASON
end

local function judge(job, excused)
  local partitions = split(text(job.partition) ~= "" and job.partition or DEFAULT_PARTITION)
  local user = text(job.user_name)
  local who = {
    today = os.date("%Y-%m-%d"),
    users = { user },
    groups = { "user " .. user, "gid " .. string.format("%d", job.group_id) },
    accounts = { text(job.account or job.default_account):lower() },
    qos = { text(job.qos or job.default_qos):lower() },
    partitions = partitions,
  }
  local figures = measure(job, PARTITIONS[partitions[1] or ""] or {})
  for _, limit in ipairs(LIMITS) do
    if covers(limit, who) and not (limit.takes_reason and excused(job)) then
      for _, bound in ipairs(limit.bounds) do
        if figures[bound.measure] > bound.most then
          slurm.log_user("%s", bound.message)
          return slurm.ESLURM_ACCESS_DENIED or slurm.ERROR
        end
      end
    end
  end
  return slurm.SUCCESS
end

function slurm_job_submit(job_desc, part_list, submit_uid)
  return judge(job_desc, has_reason)
end

-- "scontrol update" must not be a way round. What the update leaves unset is taken from the job as it is.
function slurm_job_modify(job_desc, job_rec, part_list, modify_uid)
  local resized = count(job_desc.min_nodes) or count(job_desc.num_tasks) or small(job_desc.cpus_per_task)
    or count(job_desc.min_cpus) or small(job_desc.pn_min_cpus) or job_desc.time_limit ~= slurm.NO_VAL
    or job_desc.min_mem_per_node or job_desc.min_mem_per_cpu or job_desc.tres_per_node or job_desc.tres_per_job
    or job_desc.partition or job_desc.account or job_desc.qos
  if modify_uid == 0 or not resized then return slurm.SUCCESS end
  local new_memory = job_desc.min_mem_per_node or job_desc.min_mem_per_cpu
  local memory = new_memory and job_desc or job_rec
  local per_task = small(job_desc.cpus_per_task)
  local job = {
    user_name = job_rec.user_name, group_id = job_rec.group_id,
    partition = job_desc.partition or job_rec.partition,
    account = job_desc.account or job_rec.account,
    qos = job_desc.qos or job_rec.qos,
    min_mem_per_node = memory.min_mem_per_node, min_mem_per_cpu = memory.min_mem_per_cpu,
    time_limit = job_desc.time_limit ~= slurm.NO_VAL and job_desc.time_limit or job_rec.time_limit,
    min_nodes = count(job_desc.min_nodes) or job_rec.min_nodes,
    -- The record gives CPUs and not tasks, so each CPU counts as a task.
    num_tasks = count(job_desc.min_cpus) or count(job_desc.num_tasks) or (not per_task and job_rec.min_cpus) or nil,
    cpus_per_task = per_task, pn_min_cpus = job_desc.pn_min_cpus,
    tres_per_node = job_desc.tres_per_node or job_rec.tres_per_node,
    tres_per_job = job_desc.tres_per_job or job_rec.tres_per_job,
  }
  -- An update carries no reason, and the job may have gone in on one.
  return judge(job, function() return true end)
end
