using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>
/// Finds how far the share of writes and the data can grow on one candidate. Each probe is a case of its own.
/// </summary>
internal sealed class FlipSearch(CaseSpec spec, Requirements requirements, Action<string> report, RunOptions options)
{
    // A flip is found to this share of its value, unless that takes more probes than these.
    private const double Resolution = 0.1;
    private const int MostProbes = 6;

    // A probe takes time in proportion to its data, so the search stops here.
    private const double MostGrowth = 3;

    /// <param name="result">The candidate as it is. If wear is what stops it, its life says about where.</param>
    public Flip? WriteShare(CaseResult result)
    {
        PhaseSpec last = spec.Phases[^1];
        double now = last.Workload.Profile().Writes;
        double guess = now * result["lifeYears"] / (requirements.Life / Duration.Year) ?? 1;
        return now >= 1 || last.Workload.WithWriteShare(1) is null
            ? null
            : Search("writeShare", now, guess, 1, share =>
                spec with
                {
                    Phases =
                    [
                        .. spec.Phases.SkipLast(1),
                        last with
                        {
                            Workload = last.Workload.WithWriteShare(share)!,
                        },
                    ],
                }
            );
    }

    /// <param name="result">The candidate as it is. Its fullness says about what size would fill it.</param>
    public Flip Data(CaseResult result)
    {
        double now = spec.Data.Bytes;
        double other = (double)spec.Data.OtherData.Of(spec.Capacity) / spec.Capacity;
        double guess = now * (requirements.MaxFull - other) / Math.Max(result["fullnessPeak"]!.Value - other, 1e-9);
        return Search("data", now, guess, now * MostGrowth, bytes =>
            spec with
            {
                Data = spec.Data with { Rows = (long)(spec.Data.Rows * (bytes / now)) },
            }
        );
    }

    // Tries both sides of the guess, then the end of the range, and bisects what is left.
    private Flip Search(string of, double now, double guess, double most, Func<double, CaseSpec> at)
    {
        double low = now;
        double high = double.PositiveInfinity;
        string? fails = null;
        void Try(double value) =>
            (low, high, fails) = Miss(of, at(value)) is { } miss ? (low, value, miss) : (value, high, fails);
        foreach (
            double value in new[] { guess * (1 - (0.45 * Resolution)), guess * (1 + (0.45 * Resolution)), most }.Where(
                value => value > low && value < high && value <= most
            )
        )
        {
            Try(value);
        }

        for (int i = 0; i < MostProbes && fails is not null && high > low * (1 + Resolution); i++)
        {
            Try(low > 0 ? Math.Sqrt(low * high) : high / 4);
        }

        return new Flip(of, now, low, fails);
    }

    private string? Miss(string of, CaseSpec probe)
    {
        if (Bounds.RuleOut(probe, requirements) is var (_, finding, _))
        {
            return finding.Name;
        }

        report(of == "data" ? "trying more data" : "trying more writes");
        IReadOnlyList<PhaseResult> phases = Journal.Once(options.Journal, ScenarioWriter.Fingerprint(probe), () =>
            CaseRunner.Simulate(probe, options)
        );
        return Judge.FirstMiss(new Judge(probe, requirements).Findings(phases[^1]));
    }
}
