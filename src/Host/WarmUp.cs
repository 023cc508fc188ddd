using IndexSim.Core;
using IndexSim.Host.Running;

namespace IndexSim.Host;

/// <summary>
/// Automatic warm-up. A fresh drive, a tree that has never compacted its last level and a cold cache all mislead, so it
/// ages the first two with untimed overwrites, fills the cache with untimed operations, and lets queues and compaction
/// debt settle with timed ones. Each stage runs in rounds until two agree, within a budget.
/// </summary>
internal sealed class WarmUp(Machine machine, TimedRunner? timed)
{
    // Rounds agree when they differ by less than this share. The value is assumed.
    private const double Agreement = 0.03;

    // Warming up may add or remove this share of the rows, which is assumed to leave the database much as described.
    private const double Growth = 0.1;

    // A shorter round is assumed to be too noisy to compare with another.
    private const double ShortestRound = 2000;

    private bool _isAged;
    private double _budget;

    public void Run(PhaseState phase)
    {
        if (machine.Dataset.LiveRows == 0)
        {
            // A phase that starts empty measures the load itself.
            return;
        }

        timed?.FinishJobs();
        _budget = Growth * machine.Dataset.LiveRows / (phase.Profile.Inserts + phase.Profile.Deletes);
        if (phase.Profile.Overwrites > 0 && !_isAged)
        {
            Age(phase);
            _isAged = true;
        }

        FillCache(phase, timed is null ? _budget : _budget / 2);
        if (timed is not null)
        {
            Settle(phase, timed);
        }
    }

    private static bool Agree(double a, double b) => Math.Abs(a - b) <= Agreement * Math.Max(a, b);

    private void Age(PhaseState phase)
    {
        // The overwrites that the engine asks for are spread over this many rounds.
        const int FewestRounds = 4;

        // A tiered LSM's cycle is longer than a round, so its rounds may never agree. This many are assumed to do.
        const int EnoughRounds = 8;

        // Ageing gives up on the drive after this many overwrites a row. The value is assumed.
        const int MostOverwrites = 12;

        double share = machine.Spec.Engine.OverwritesToAge(machine.Spec.Data) / FewestRounds;
        long total = 0;
        long storedBefore = machine.Device.BytesOnMembers;
        var unmeasured = new Tally();
        (double Written, double Space) last = default;
        for (int round = 1; round <= EnoughRounds || total < MostOverwrites * machine.Rows; round++)
        {
            long shareOfRows = (long)Math.Ceiling(share * machine.Rows);
            long halfCycle = Math.Min(phase.WritesPerCycle / 2, 2 * machine.Rows);
            long writes = Math.Max(shareOfRows, halfCycle);
            total += writes;
            (double written, double space) = Overwrite(phase, writes, unmeasured);

            bool agrees = Agree(written, last.Written) && Agree(space, last.Space);
            bool isSteady = round >= EnoughRounds || (round >= FewestRounds && agrees);
            if (isSteady && DriveIsAgedSince(storedBefore))
            {
                return;
            }

            last = (written, space);
        }

        phase.Warnings.Add(
            "The warm-up did not fill the drive's free space and rewrite it, "
                + "so flash amplification may be too low. Set run.warmup to a larger count."
        );
    }

    // Returns the bytes that reached the media for each write, and the mean space in use.
    private (double Written, double Space) Overwrite(PhaseState phase, long writes, Tally unmeasured)
    {
        double mediaBefore = MediaBytes();
        double space = 0;
        for (long i = 0; i < writes; i++)
        {
            machine.Steps.Begin(unmeasured, null);
            phase.Workload.Overwrite();
            machine.FinishJobs();
            space += machine.Space.Bytes;
        }

        double written = MediaBytes() - mediaBefore;
        return (written / writes, space / writes);
    }

    private void FillCache(PhaseState phase, double budget)
    {
        // Miss rates this close to each other, per operation, are the same for any purpose.
        const double Negligible = 0.002;
        var runner = new CountRunner(machine);
        double last = double.NaN;

        // Rounds double in length, or a cache that fills slowly would pass for full.
        for (double share = 1.0 / 16; share <= 2 && budget >= 1; share *= 2)
        {
            double round = RoundLength(share, most: 2e9) / phase.Profile.Effort;
            long operations = (long)Math.Ceiling(Math.Min(round, budget));
            budget -= operations;
            _budget -= operations;
            phase.ClearTallies();
            runner.Run(phase, operations);
            Tally cost = phase.Foreground();
            double misses = (cost[Counter.Misses] + cost[Counter.DeviceReads]) / operations;
            if (Agree(misses, last) || Math.Abs(misses - last) < Negligible)
            {
                return;
            }

            last = misses;
        }
    }

    // Jobs that run side by side mix their files on flash, as untimed ones do not, so the drive is aged once more here.
    private void Settle(PhaseState phase, TimedRunner runner)
    {
        // Timed rounds are slow, so settling stops after this many. The value is assumed.
        const int MostRounds = 8;

        // Each client gets twenty operations a round, or as few as one if they are long scans.
        double clients = phase.Spec.Workload.Clients;
        double perClient = Math.Clamp(20e6 / (clients * phase.Profile.Effort), 1, 20);
        double round = Math.Max(perClient * clients, RoundLength(0.25, most: 400e6) / phase.Profile.Effort);
        long storedBefore = machine.Device.BytesOnMembers;
        double last = double.NaN;
        for (int i = 0; i < MostRounds && _budget >= 1; i++)
        {
            long operations = (long)Math.Min(round, _budget);
            _budget -= operations;
            Duration start = machine.Clock.Now;
            runner.Run(phase, operations);
            double pace = (machine.Clock.Now - start).Seconds / operations;
            if (Agree(pace, last) && (phase.Profile.Writes == 0 || DriveIsAgedSince(storedBefore)))
            {
                return;
            }

            last = pace;
        }
    }

    // The limit is in full-size operations, so that a system is warmed up alike at every scale.
    private double RoundLength(double shareOfRows, double most)
    {
        double length = Math.Min(machine.Rows * shareOfRows, most / machine.Spec.Scale.Factor);
        return Math.Max(ShortestRound, length);
    }

    private bool DriveIsAgedSince(long stored) => machine.Device.BytesOnMembers - stored >= machine.Device.BytesToAge;

    private long MediaBytes() => machine.Device.BytesProgrammed ?? machine.Device.BytesOnMembers;
}
