-- Changes one person's conversation, and the history that their suggestions are drawn from.
-- KEYS: messages, history, and for "send" perhaps an idempotency record.
-- A message and its line of history both begin with its id.
local call = redis.call

local function unlearn(id)
  local history = call('GET', KEYS[2]) or ''
  local from = history:find('\n' .. id, 1, true)
  if not from then return end
  local to = history:find('\n', from + 1, true) or #history + 1
  local rest = history:sub(1, from - 1) .. history:sub(to)
  call('DEL', KEYS[2])
  if rest ~= '' then call('SET', KEYS[2], rest) end
end

-- ARGV: "send", message, line of history, receipt, seconds to keep the receipt (0 if there is no record for it),
-- id length, most messages, most bytes, and perhaps the key, field and value that mark an overflow (see erasure.py).
-- Returns the receipt that stands.
if ARGV[1] == 'send' then
  if ARGV[5] ~= '0' and not call('SET', KEYS[3], ARGV[4], 'NX', 'EX', ARGV[5]) then return call('GET', KEYS[3]) end
  if ARGV[3] ~= '' then call('APPEND', KEYS[2], ARGV[3]) end
  local too_many = call('RPUSH', KEYS[1], ARGV[2]) > tonumber(ARGV[7])
  if too_many then unlearn(call('LPOP', KEYS[1]):sub(1, ARGV[6])) end
  local too_long = call('STRLEN', KEYS[2]) > tonumber(ARGV[8])
  if too_long then call('SET', KEYS[2], call('GETRANGE', KEYS[2], -ARGV[8], -1):match('\n.*') or '') end
  if ARGV[9] and (too_many or too_long) then call('HSET', ARGV[9], ARGV[10], ARGV[11]) end
  return ARGV[4]
end

-- ARGV: "replace", id, the message as it was read, what takes its place ("" for nothing). Returns whether it stood.
local at = call('LPOS', KEYS[1], ARGV[3])
if not at then return 0 end
unlearn(ARGV[2]) -- first: a full Redis lets a script go on once it has deleted
if ARGV[4] == '' then call('LREM', KEYS[1], 1, ARGV[3]) else call('LSET', KEYS[1], at, ARGV[4]) end
return 1
