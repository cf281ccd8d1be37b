-- Sets or deletes a hash field, if it still holds what the caller read.
-- KEYS[1]: the hash. ARGV: field, old value, new value ("" deletes), then a field and value to set along with it.
if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then return 0 end
if ARGV[3] == '' then redis.call('HDEL', KEYS[1], ARGV[1]) else redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end
if ARGV[4] then redis.call('HSET', KEYS[1], ARGV[4], ARGV[5]) end
return 1
