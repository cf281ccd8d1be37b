-- Changes fields of a hash together, if each still holds what the caller read.
-- KEYS[1]: the hash. ARGV: field, old value, new value, field... An empty value stands for none.
for at = 1, #ARGV, 3 do
  if (redis.call('HGET', KEYS[1], ARGV[at]) or '') ~= ARGV[at + 1] then return 0 end
end
for at = 1, #ARGV, 3 do
  redis.call('HDEL', KEYS[1], ARGV[at]) -- first: a full Redis lets a script go on once it has deleted
  if ARGV[at + 2] ~= '' then redis.call('HSET', KEYS[1], ARGV[at], ARGV[at + 2]) end
end
return 1
