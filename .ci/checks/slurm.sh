# A plan run on a real one-node Slurm, on loopback, gives the same results as a straight run.
need slurmctld slurmd slurm-client munge
if [ "$(id -u)" != 0 ]; then
  exec sudo env BYGONES="$BYGONES" bash -euo pipefail -c "need() { :; }; . '$0'"
fi

home=$(mktemp -d)
daemons=()
finish() {
  local status=$?
  [ "$status" = 0 ] || tail -n 20 "$home"/*.log "$home"/*/*/slurm/*.log || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$home"
  exit "$status"
}
trap finish EXIT

# Waits up to two minutes for a command to succeed.
await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    [ "$SECONDS" -lt "$deadline" ] || { echo "timed out waiting for: $*"; return 1; }
    sleep 0.3
  done
}
node_is_idle() { [ "$(sinfo -h -o %t 2>/dev/null)" = idle ]; }
queue_is_empty() { [ -z "$(squeue -h)" ]; }

chmod 755 "$home"
mkdir "$home/state" "$home/spool"
(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
export SLURM_CONF="$home/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$home/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
munged --foreground --force --socket="$home/munge.socket" --key-file="$home/munge.key" \
  --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" >"$home/munge.log" 2>&1 &
daemons+=($!)
await test -S "$home/munge.socket"
slurmctld -D >"$home/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N localhost >"$home/slurmd.log" 2>&1 &
daemons+=($!)
await node_is_idle

# The shell and Slurm's log names would each misread this folder's name.
mkdir "$home/it's 100%j \$work"
cd "$home/it's 100%j \$work"
cat >plan.json <<'PLAN'
{
  "repeats": 3,
  "base": { "world.days": 100, "budget": 60, "unseen": 10 },
  "vary": { "setting": ["territorial-war", "revenge"], "profiles": [1, 2] }
}
PLAN
"$BYGONES" experiment plan.json --quiet --out straight >/dev/null

# 12 cells must fit an array of 5, and each task must keep to its one CPU.
"$BYGONES" experiment plan.json --out cluster --slurm | grep 'in 5 tasks'
await queue_is_empty
cmp straight/results.csv cluster/results.csv
test -s cluster/report.html
[ "$(cat cluster/slurm/cells-*.log | grep -c 'on 1 thread')" = 5 ]

# Submitting again runs only the share that lost a cell, on the CPUs that are asked for.
cells=(cluster/cells/*.json)
rm "${cells[0]}" cluster/results.csv
"$BYGONES" experiment plan.json --out cluster --slurm --threads 2 --sbatch=--time=5 | grep 'in 1 task\.'
await queue_is_empty
cmp straight/results.csv cluster/results.csv
grep -q 'Running 1 cell on 2 threads' cluster/slurm/cells-*.log

# Slurm's own refusal reaches the user.
if "$BYGONES" experiment plan.json --out refused --slurm --sbatch=--partition=absent 2>refusal; then exit 1; fi
grep -qi 'invalid partition' refusal
echo "slurm: the same results as a straight run"
