-- Simulated air from every node in turn. Arguments: nodes, readings a request, pause in ms, kind of air.
local nodes, batch, pause, sent = 0, 1, 0, 0
local clocks = {}
local air

local function about(least, spread)
  return least + math.random() * spread
end

local function smoke(least)
  return function()
    return string.format('"temperature":%.2f,"smoke":%.3f,"co":%.1f', about(21, 0.2), about(least, 0.2), about(0, 1))
  end
end

local function particles(least, spread)
  return function()
    return string.format('"temperature":%.2f,"pm25":%.1f,"co":%.1f,"humidity":%.1f',
      about(21, 0.2), about(least, spread), about(0, 1), about(45, 1))
  end
end

-- The smoke and the particles are enough for a network to be asked, and too little for an alarm.
local AIRS = { quiet = smoke(0), smoke = smoke(2.2), ["quiet-particles"] = particles(5, 5), particles = particles(600, 50) }

function init(args)
  nodes, batch, pause, air = tonumber(args[1]), tonumber(args[2]), tonumber(args[3]), AIRS[args[4]]
  math.randomseed(1)
  if pause == 0 then delay = nil end
end

function delay()
  return math.random(0, 2 * pause)
end

function request()
  -- A prime stride, so that nodes which report together are not neighbours in the database.
  local node = (sent * 7919) % nodes + 1
  sent = sent + 1
  local body
  if batch == 1 then
    body = "{" .. air() .. "}"
  else
    local readings, clock = {}, clocks[node] or os.time() * 1000
    for i = 1, batch do readings[i] = string.format('{"time":%d,%s}', clock % 1e9 + 5 * i, air()) end
    clocks[node] = clock + 5 * batch
    body = "[" .. table.concat(readings, ",") .. "]"
  end
  local headers = { ["Authorization"] = "Bearer node-" .. node, ["Content-Type"] = "application/json" }
  return wrk.format("POST", "/v1/readings", headers, body)
end

function done(summary)
  local e = summary.errors
  io.write(string.format("RESULT %d %d %d\n", summary.requests, summary.duration, e.status + e.connect + e.read + e.write))
end
