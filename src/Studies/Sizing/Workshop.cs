using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Running;
using IndexSim.Studies.Scenarios;
using IndexSim.Studies.Tuning;

namespace IndexSim.Studies.Sizing;

/// <summary>Builds, prices and judges one engine and device with any RAM and any number of drives.</summary>
internal sealed class Workshop(Case one, Scenario point, Action<string> report, RunOptions options)
{
    // Assumed: no database server is sold with less.
    private const long LeastMemory = 4L * Size.GiB;

    // Assumed: with less RAM than this for each byte of data, an engine's indexes crowd its cache out.
    private const double LeastOfData = 1.0 / 128;

    private readonly Dictionary<Hardware, CandidateResult?> _tried = [];

    public CaseSpec Spec => one.Spec;

    public Scenario Point => point;

    public bool IsOwnedDevice => point.Owned?.Device.Name == one.Device;

    /// <summary>
    /// From the least to the most. If RAM has no price there is nothing to weigh, and it stays as stated.
    /// </summary>
    public IReadOnlyList<long?> Memories
    {
        get
        {
            if (point.Prices.MemoryPerGiB == 0)
            {
                return [Spec.Host.Memory];
            }

            long most = point.Purchase.MaxMemory;
            long byData = ScaleChoice.PowerOfTwoAbove(Spec.Data.Bytes * LeastOfData);
            long least = point.Owned?.Host.Memory ?? Math.Min(most, Math.Max(LeastMemory, byData));
            List<long?> sizes = [least];
            for (long size = ScaleChoice.PowerOfTwoAbove(least + 1.0); size <= most; size *= 2)
            {
                sizes.Add(size);
            }

            return sizes;
        }
    }

    /// <summary>The numbers of drives that make a valid array, from the stated one up.</summary>
    public IReadOnlyList<int> Counts
    {
        get
        {
            ArraySettings stated = Spec.Device.Array;
            IEnumerable<int> more = Enumerable.Range(
                stated.Count + 1,
                Math.Max(0, point.Purchase.MaxDrives - stated.Count)
            );
            return [stated.Count, .. more.Where(count => !Hardware.Array(stated, count).Check().Any())];
        }
    }

    /// <summary>
    /// The cache gets the engine's usual share of the RAM, since options that were written for another server would
    /// leave it idle. One that is larger today stays, if it fits.
    /// </summary>
    public Hardware With(long? memory, int drives, Volume? volume = null)
    {
        long? stated = Spec.Host.Cache ?? Spec.Engine.ConfiguredCache();
        long? usual = (long?)(memory * Spec.Engine.CacheShareOfMemory());
        bool keepsStated = memory is null || (stated > usual && stated <= MemoryLimit.MostOfHost * memory);
        return new Hardware(memory, keepsStated ? stated : usual, drives, volume);
    }

    public double Price(Hardware hardware) =>
        hardware.For(one, point) is { } built ? Bill.Of(built, point).Total : double.PositiveInfinity;

    /// <summary>Whether the rows alone overfill it, which takes no simulation to tell.</summary>
    public bool IsTooSmall(Hardware hardware) =>
        hardware.For(one, point) is { } built
        && Bounds.RuleOut(built.Spec, point.Requirements)?.Finding.Name == RequirementNames.Space;

    public bool Passes(Hardware hardware) => Try(hardware)?.Assessment.Verdict == Verdict.Pass;

    /// <summary>Whether the engine's cache, memtables, indexes and filters leave too little for the rest.</summary>
    public bool LacksMemory(Hardware hardware)
    {
        if (Try(hardware)?.Phase is not { } phase)
        {
            return false;
        }

        // An engine whose usual cache alone is past the limit has little else.
        const double LittleElse = 0.05;
        double share = Math.Max(MemoryLimit.MostOfHost, Spec.Engine.CacheShareOfMemory() + LittleElse);
        double needed = MemoryLimit.Needed(hardware.For(one, point)!.Spec, phase);
        return phase.Status == Status.OutOfMemory || needed > share * hardware.Memory;
    }

    /// <summary>Its verdict with no more runs than that needs, or null if it is too large to simulate.</summary>
    public CandidateResult? Try(Hardware hardware)
    {
        if (!_tried.ContainsKey(hardware) && hardware.For(one, point) is { } built)
        {
            report(
                $"trying {hardware.Drives} with {(hardware.Memory is { } memory ? Size.Text(memory) : "its cache")}"
            );
            var run = new CandidateRun(built, point, _ => { }, options.Cancellation) { NeedsOnlyVerdict = true };
            string key = $"{ScenarioWriter.Fingerprint(built.Spec)} {Study.Fingerprint(point)} verdict";
            _tried[hardware] = Journal.Once(options.Journal, key, run.Run);
        }

        return _tried.GetValueOrDefault(hardware);
    }
}
