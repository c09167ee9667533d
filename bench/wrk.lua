-- Sends the requests of a file in turn, and prints the totals as JSON. Each request there ends with a zero byte.
-- There is no `response` function, since wrk would then hand every body to Lua. It counts failed statuses itself.
local requests, sent = {}, 0

function init(args)
  for text in assert(io.open(args[1], "rb")):read("*a"):gmatch("%Z+") do
    requests[#requests + 1] = text
  end
  sent = tonumber(args[2])
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary)
  local e = summary.errors
  print(string.format('{"answers":%d,"bytes":%d,"microseconds":%d,"failures":%d}',
    summary.requests, summary.bytes, summary.duration, e.connect + e.read + e.write + e.status + e.timeout))
end
