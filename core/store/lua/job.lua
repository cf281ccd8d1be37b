-- Runs commands on a job's keys, if the job is still in the hands that the caller believes.
-- KEYS: the model's totals, the job's ledger. ARGV[1]: the token that the ledger must hold ("" for none).
-- Then each command, after its number of words. Returns "ok", or why nothing was done.
if redis.call('EXISTS', KEYS[1]) == 0 then return 'gone' end
if (redis.call('HGET', KEYS[2], 'fingerprint') or '') ~= ARGV[1] then return 'closed' end
local at = 2
while at <= #ARGV do
  local last = at + tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, last))
  at = last + 1
end
return 'ok'
