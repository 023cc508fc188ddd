using System.Collections.Concurrent;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Accuracy;
using IndexSim.Studies.Running;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Planning;

/// <summary>One month's simulation.</summary>
/// <param name="Month">The months from now.</param>
/// <param name="Case">The system with that month's rows and rate.</param>
/// <param name="Phase">What it did.</param>
internal sealed record Sample(double Month, Case Case, PhaseResult Phase);

/// <summary>Simulates one case's hardware, which stays as it is, with the rows and the rate of any month.</summary>
internal sealed class MonthRunner(Case one, Scenario point, Action<string> report, CancellationToken cancellation)
{
    // A month takes seconds with this many entries. Past the miniature's floors, a result says so.
    private const double MostAutomaticEntries = 750_000;

    private readonly ConcurrentDictionary<(double Rows, double Rate), Sample> _done = [];

    /// <summary>Simulates months side by side, so that they are ready when they are asked for.</summary>
    public void Prepare(IEnumerable<int> months, RunOptions options) =>
        CaseRunner.ForEach(
            months.DistinctBy(month => (point.Growth!.RowsAt(month), point.Growth.RateAt(month))),
            options,
            month => At(month)
        );

    public Sample At(double month)
    {
        (double Rows, double Rate) load = (point.Growth!.RowsAt(month), point.Growth.RateAt(month));
        if (!_done.TryGetValue(load, out Sample? sample))
        {
            report($"month {month:0}");
            Case grown = With((long)load.Rows, load.Rate);
            sample = new Sample(month, grown, Run(grown, load.Rate));
            _done[load] = sample;
        }

        return sample with
        {
            Month = month,
        };
    }

    private Case With(long rows, double rate)
    {
        CaseSpec today = one.Spec;
        CaseSpec spec = today with
        {
            Data = today.Data with { Rows = rows },
            Phases = Outlook.AtRate(today.Phases, rate),
        };

        // A cache that the scenario leaves open is a share of the data, and would grow with it.
        long cache = today.Host.CacheFor(today.Engine, today.Data);
        if (spec.Host.Memory is null && spec.Host.CacheFor(spec.Engine, spec.Data) != cache)
        {
            spec = spec with { Host = spec.Host with { Cache = cache } };
        }

        return one with
        {
            Spec = spec with { Scale = new Scale(ScaleOf(spec)) },
        };
    }

    // A twin's values belong to its stated scale, so that is kept for as long as a month takes seconds.
    private long ScaleOf(CaseSpec spec)
    {
        const double MostEntries = 4e6;
        if (point.Run.Scale is not { } stated)
        {
            // A sizing's candidate is at its peak, and an earlier month need be no finer.
            double likeOwn =
                spec.Data.Rows <= one.Spec.Data.Rows
                    ? (double)one.Spec.Scale.Factor * spec.Data.Rows / one.Spec.Data.Rows
                    : 1;
            long affordable = ScaleChoice.PowerOfTwoAbove(spec.Data.Entries / MostAutomaticEntries);
            return Math.Max(ScaleChoice.Automatic([spec], isCoarse: true), Math.Max(affordable, (long)likeOwn));
        }

        double entries = Math.Max(MostEntries, one.Spec.Data.Entries / stated);
        return Math.Max(stated, (long)Math.Ceiling(spec.Data.Entries / entries));
    }

    private PhaseResult Run(Case grown, double rate)
    {
        // Only a system that cannot work at all is left out, since one that is merely too full still has figures.
        Requirements needs = point.Requirements with { Rate = rate, MaxFull = 1, Life = point.Requirements.Period };
        if (Bounds.RuleOut(grown.Spec, needs) is { } ruledOut)
        {
            return ruledOut.Phase with { Bottleneck = ruledOut.Limit };
        }

        CaseSize.RequireWithinLimits(grown.Spec, grown.Engine, new Origin("requirements"));
        var simulation = new Simulation(grown.Spec, null, cancellation);
        return new LikelyErrors(grown).AddTo(CandidateRun.AtRequiredRate(simulation, grown.Spec, needs));
    }
}
