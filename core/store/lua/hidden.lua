-- Takes a line out of a string of lines, and perhaps puts it back at the end.
-- KEYS[1]: the string. ARGV: the line, "1" to put it back, the most lines allowed. Returns 0 if there is no room.
local lines = {}
for line in (redis.call('GET', KEYS[1]) or ''):gmatch('[^\n]+') do
  if line ~= ARGV[1] then lines[#lines + 1] = line end
end
if ARGV[2] == '1' then
  if #lines >= tonumber(ARGV[3]) then return 0 end
  lines[#lines + 1] = ARGV[1]
else
  redis.call('DEL', KEYS[1]) -- first: a full Redis lets a script go on once it has deleted
end
if #lines > 0 then redis.call('SET', KEYS[1], table.concat(lines, '\n')) end
return 1
