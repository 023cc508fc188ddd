using IndexSim.Core;
using IndexSim.Host.Running;

namespace IndexSim.Host.Warming;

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

    // Assumed: a round this long shows a trend, and leaving out more of its kind saves time that a user would notice.
    private const int LongRound = 100_000;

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
        }

        FillCache(phase, timed is null ? _budget : _budget / 2);
        if (timed is not null)
        {
            Settle(phase, timed);
        }
    }

    public static bool Agree(double a, double b) => Math.Abs(a - b) <= Agreement * Math.Max(a, b);

    private void Age(PhaseState phase)
    {
        _isAged = true;
        if (!new Ageing(machine, phase).Run())
        {
            phase.Warnings.Add(
                "The warm-up did not fill the drive's free space and rewrite it, "
                    + "so flash amplification may be too low. Set run.warmup to a larger count."
            );
        }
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
        bool agesSmoothly = machine.Spec.Engine.Planner(machine.Spec.Data).AgesSmoothly;
        var drive = new DriveAge(machine.Device);
        double last = double.NaN;
        for (int i = 0; i < MostRounds && _budget >= 1; i++)
        {
            long operations = (long)Math.Min(round, _budget);
            _budget -= operations;
            Duration start = machine.Clock.Now;
            (long debt, long stored) = (machine.Store.Debt, machine.Device.BytesStored);
            runner.Run(phase, operations);
            double pace = (machine.Clock.Now - start).Seconds / operations;

            // The measurement follows, and is about as long as all the rounds.
            bool needsNoAgeing = drive.StaysClearOfGc(2 * MostRounds) && operations >= LongRound && agesSmoothly;
            bool keepsUp = machine.Store.Debt - debt <= Agreement * (machine.Device.BytesStored - stored);
            if (Agree(pace, last) && (phase.Profile.Writes == 0 || drive.IsAged || (needsNoAgeing && keepsUp)))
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
}
