-- Reads the newest ids of some indexes, each as one string, which is far quicker to send and to parse than a list.
-- KEYS: sorted sets of ids. ARGV: how many sets there are, and how many ids to read from each.
local found = {}
for at = 1, tonumber(ARGV[1]) do found[at] = table.concat(redis.call('ZRANGE', KEYS[at], '-' .. ARGV[2], '-1'), ' ') end
return found
