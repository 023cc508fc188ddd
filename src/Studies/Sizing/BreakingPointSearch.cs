using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Running;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Sizing;

/// <summary>
/// Finds how far the share of writes and the data can grow on one candidate. Each probe is a case of its own.
/// </summary>
internal sealed class BreakingPointSearch(
    CaseSpec spec,
    Requirements requirements,
    Action<string> report,
    RunOptions options
)
{
    // A breaking point is found to this share of its value, which is about as close as a miniature can tell.
    private const double Resolution = 0.1;

    // Each probe is a whole simulation, so the search makes do with this many bisections, assumed to be enough.
    private const int MostProbes = 6;

    // A probe takes time in proportion to its data, so the search stops here.
    private const double MostGrowth = 3;

    /// <summary>The candidate's mean wear over the period, as a share of that at the peak.</summary>
    public double MeanWear { get; init; } = 1;

    /// <param name="result">The candidate as it is. If wear is what stops it, its life says about where.</param>
    public Flip? WriteShare(CaseResult result)
    {
        PhaseSpec last = spec.Phases[^1];
        double now = last.Workload.Profile().Writes;
        if (now >= 1 || last.Workload.WithWriteShare(1) is null)
        {
            return null;
        }

        CaseSpec WithWriteShare(double share)
        {
            PhaseSpec changed = last with { Workload = last.Workload.WithWriteShare(share)! };
            return spec.WithLastPhase(changed);
        }

        double? wearsOutAt = now * DriveLife.Years(result) / (requirements.Life / Duration.Year);
        return Search(GrowthNames.WriteShare, now, wearsOutAt ?? 1, 1, WithWriteShare);
    }

    /// <param name="result">The candidate as it is. Its fullness says about what size would fill it.</param>
    public Flip Data(CaseResult result)
    {
        double now = spec.Data.Bytes;
        double other = (double)spec.Data.OtherData.Of(spec.Capacity) / spec.Capacity;
        double ownShare = Math.Max(result[Metric.FullnessPeak]!.Value - other, 1e-9);
        double guess = now * (requirements.MaxFull - other) / ownShare;
        CaseSpec WithData(double bytes) =>
            spec with
            {
                Data = spec.Data with { Rows = (long)(spec.Data.Rows * (bytes / now)) },
            };
        return Search(GrowthNames.Data, now, guess, now * MostGrowth, WithData);
    }

    // Whether a short run is lengthened depends on whether life is required.
    private string KeyOf(CaseSpec probe) =>
        $"{ScenarioWriter.Fingerprint(probe)} probe {requirements.Life is not null}";

    // Tries both sides of the guess, then the end of the range, and bisects what is left.
    private Flip Search(string of, double now, double guess, double most, Func<double, CaseSpec> at)
    {
        double low = now;
        double high = double.PositiveInfinity;
        string? fails = null;
        void Try(double value)
        {
            if (Miss(of, at(value)) is { } miss)
            {
                high = value;
                fails = miss;
            }
            else
            {
                low = value;
            }
        }

        // Just under half the resolution on each side, so that a good guess needs no bisection.
        const double Margin = 0.45 * Resolution;
        double[] firstProbes = [guess * (1 - Margin), guess * (1 + Margin), most];
        foreach (double value in firstProbes)
        {
            if (value > low && value < high && value <= most)
            {
                Try(value);
            }
        }

        for (int i = 0; i < MostProbes && fails is not null && high > low * (1 + Resolution); i++)
        {
            Try(low > 0 ? Math.Sqrt(low * high) : high / 4);
        }

        return new Flip(of, now, low, fails);
    }

    private string? Miss(string of, CaseSpec probe)
    {
        if (Bounds.RuleOut(probe, requirements) is { } ruledOut)
        {
            return ruledOut.Finding.Name;
        }

        report(of == GrowthNames.Data ? "trying more data" : "trying more writes");
        PhaseResult Simulate() =>
            CandidateRun.AtRequiredRate(new Simulation(probe, null, options.Cancellation), probe, requirements);
        PhaseResult phase = Journal.Once(options.Journal, KeyOf(probe), () =>
            CaseRunner.WithMemoryFor(probe, options, Simulate)
        );
        return RequirementCheck.FirstMiss(
            new RequirementCheck(probe, requirements) { MeanWear = MeanWear }.Findings(phase)
        );
    }
}
