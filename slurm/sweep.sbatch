#!/bin/bash
# Runs a coevo sweep under Slurm, and requeues itself until the sweep is complete.
#
# `coevo submit SWEEP.yaml` fills in this script and submits it. To use it by hand, edit the request
# (`coevo plan` suggests one) and the settings, then pass it to sbatch. `scancel` ends it for good.

# The request. Each task is one MPI rank on one core, on any node. With --time-min=00:15:00 as
# well, Slurm may start the job sooner, in a gap shorter than --time.
#SBATCH --job-name=paper18
#SBATCH --ntasks=4
#SBATCH --time=00:30:00
#SBATCH --mem-per-cpu=500M

# A warning before the time limit, sent to this script, and one log for all the rounds.
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append

# The settings. The job inherits the modules that were loaded at submission, or load them here.
folder=.
coevo=build/coevo
sweep=sweeps/paper18.yaml
results=results/paper18.h5
# Sites differ: see `srun --mpi=list`. A plain mpirun works too.
launcher='srun --mpi=pmix'
# Such as --seeds=20 or --set=n_users=500.
options=()
# What should happen once, such as --retry-failed.
first_options=()
# A copy of the sweep file to read in its stead, which is removed once the sweep is complete.
snapshot=

cd -- "$folder" || exit 1
options+=(--output="$results" ${snapshot:+--snapshot="$snapshot"})
rounds=$results.job$SLURM_JOB_ID # how many runs were done as each round began

# Signals go on to the ranks, which save their finished runs and stop.
launched=
trap '[[ $launched ]] && kill -USR1 "$launched" 2>/dev/null' USR1 TERM
export SLURM_KILL_BAD_EXIT=1 # or the other ranks would wait for one that crashed

finish() { # STATUS REASON
    echo "coevo: job $SLURM_JOB_ID ends: $2" >&2
    rm -f -- "$rounds"
    exit "$1"
}

count_runs() { # OPTION...
    local plan
    plan=$("$coevo" plan --json "${options[@]}" "$@" -- "$sweep") || finish $? "the sweep was refused"
    pending=$(sed -n 's/^  "pending": \([0-9]*\).*/\1/p' <<<"$plan")
    finished=$(sed -n 's/^  "done": \([0-9]*\).*/\1/p' <<<"$plan")
}

# Asks Slurm, which may have granted less than --time, and ends as the warning comes.
time_limit() {
    local left
    left=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%L)
    if [[ $left =~ ^((([0-9]+)-)?([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
        local part=("${BASH_REMATCH[@]}")
        left=$(((((10#0${part[3]} * 24) + 10#0${part[4]}) * 60 + 10#${part[5]}) * 60 + 10#${part[6]}))
        echo "0:$((left > 240 ? left - 60 : left * 3 / 4))"
    else
        echo UNLIMITED
    fi
}

[[ -e $rounds ]] && first_options=()
count_runs "${first_options[@]}"
mkdir -p -- "$(dirname -- "$rounds")" && echo "$finished" >>"$rounds" || exit 1

read -ra launch <<<"$launcher"
"${launch[@]}" "$coevo" run --time-limit="$(time_limit)" "${options[@]}" "${first_options[@]}" \
    -- "$sweep" &
launched=$!
# A signal ends the wait, but not the launcher.
while kill -0 "$launched" 2>/dev/null; do wait "$launched"; done
wait "$launched"
status=$?
launched=

if ((status == 0)); then
    [[ $snapshot ]] && rm -f -- "$snapshot"
    finish 0 "the sweep is complete"
fi
((status == 2)) && finish 2 "the sweep was refused"
count_runs
((pending == 0)) && finish 1 "no run is pending, but see the failures above and \`coevo status\`"
mapfile -t before <"$rounds"
if ((${#before[@]} >= 2 && finished <= before[-2])); then
    finish 1 "two rounds finished no run; see above, and perhaps ask for more time or memory"
fi

# Requeuing would bring a cancelled job back. Slurm itself requeues one that it pre-empts.
case $(squeue --noheader --jobs="$SLURM_JOB_ID" --format='%T %r') in
RUNNING* | *TimeLimit)
    echo "coevo: job $SLURM_JOB_ID requeues itself; runs pending: $pending" >&2
    scontrol requeue "$SLURM_JOB_ID" || finish 75 "it may not requeue; submit it again to go on"
    ;;
*) finish 75 "it was cancelled or pre-empted; runs pending: $pending" ;;
esac
exit 75
