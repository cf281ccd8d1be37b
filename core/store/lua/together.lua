-- Runs commands on the keys of one slot, with no other write between them.
-- KEYS[1]: a hash in that slot. ARGV: a field of it ("" for none), and what that must hold ("" for nothing).
-- Then each command, after its number of words. Returns their replies, or nothing if the field holds something else.
if ARGV[1] ~= '' and (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return false end
local replies, at = {}, 3
while at <= #ARGV do
  local last = at + tonumber(ARGV[at])
  replies[#replies + 1] = redis.call(unpack(ARGV, at + 1, last))
  at = last + 1
end
return replies
