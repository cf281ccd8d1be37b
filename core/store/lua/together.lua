-- Runs commands on the keys of one cluster slot, with no other write between them.
-- ARGV[1]: how many of the commands are conditions. Then each command, after its number of words.
-- A condition is a read, followed by the reply that it must give ("" for none).
-- Returns the other commands' replies, or nothing if a condition does not hold.
local conditions, replies, at = tonumber(ARGV[1]), {}, 2
while at <= #ARGV do
  local last = at + tonumber(ARGV[at])
  local reply = redis.call(unpack(ARGV, at + 1, last))
  if conditions > 0 then
    conditions, last = conditions - 1, last + 1
    if tostring(reply or '') ~= ARGV[last] then return false end
  else
    replies[#replies + 1] = reply
  end
  at = last + 1
end
return replies
