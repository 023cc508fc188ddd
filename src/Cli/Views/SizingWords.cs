using System.Globalization;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>One sizing question and its answer, in sentences. The candidates are in order of cost.</summary>
internal sealed class SizingWords(StudyResult study, CaseResult[] candidates)
{
    private Requirements Needs => study.Study.Points[candidates[0].Case.Point].Requirements;

    /// <summary>A plus sign marks a cost that lacks a device's price.</summary>
    public static string Cost(Cost cost) =>
        cost.Total.ToString("N0", CultureInfo.InvariantCulture) + (cost.Devices is null ? "+" : "");

    public static string Failure(string requirement) =>
        requirement switch
        {
            "rate" => "it is overloaded",
            "latencyP99" => "p99 is too high",
            "life" => "the drives wear out",
            "maxFull" => "it is too full",
            _ => "memory runs out",
        };

    public static string Shortfalls(CaseResult result) =>
        string.Join(
            "; ",
            result
                .Sizing!.Findings.Where(finding => finding.Verdict != Verdict.Pass)
                .Select(finding => Shortfall(result, finding))
        );

    public int Number(CaseResult result) => Array.FindIndex(candidates, other => ReferenceEquals(other, result)) + 1;

    public string Question()
    {
        DataSettings data = candidates[0].Case.Spec.Data;
        string?[] parts =
        [
            $"{Terabytes(data.Bytes)} of rows"
                + (Needs.Growth > 0 ? $" after {Figure.Percent(Needs.Growth)} growth a year" : ""),
            $"{Figure.Number(Needs.Rate)} operations a second",
            Needs.LatencyP99 is { } p99 ? $"p99 within {Figure.Time(p99.Seconds)}" : null,
            Needs.MaxFull < 1 ? $"at most {Figure.Percent(Needs.MaxFull)} full" : null,
            string.Create(
                CultureInfo.InvariantCulture,
                $"{(Needs.Life is null ? "priced for" : "for")} {Needs.Period / Duration.Year:0.##} "
                    + $"year{(Needs.Period == Duration.Year ? "" : "s")}"
            ),
        ];
        return string.Join(", ", parts.OfType<string>()) + ".";
    }

    public IEnumerable<string> Answer()
    {
        if (Array.Find(candidates, result => result.Sizing!.Recommended) is not { } best)
        {
            CaseResult nearest = candidates.MinBy(result =>
                (result.Sizing!.Verdict, result.Sizing.RuledOut, Distance(result.Sizing))
            )!;
            yield return $"Nothing passes. The nearest is {Describe(nearest)}: {Shortfalls(nearest)}.";
            yield break;
        }

        yield return $"Recommended: {Describe(best)}, at {Cost(best.Sizing!.Cost)}.";
        foreach (Flip flip in best.Sizing.Flips)
        {
            (string subject, Func<double?, string> figure) = flip.Of switch
            {
                "rate" => ("The rate", value => Figure.Number(value)),
                "writeShare" => ("The share of writes", Figure.Percent),
                _ => ("The data", (Func<double?, string>)(value => Terabytes(value!.Value))),
            };
            yield return (
                flip.HoldsUpTo > flip.Now
                    ? $"{subject} can grow from {figure(flip.Now)} to {figure(flip.HoldsUpTo)}"
                    : $"{subject} can hardly grow from {figure(flip.Now)}"
            )
                + (
                    flip.Fails is not null ? $"; then {Failure(flip.Fails)}."
                    : flip.Of == "data" ? " at least."
                    : "."
                );
        }

        if (
            candidates
                .TakeWhile(result => !result.Sizing!.Recommended)
                .FirstOrDefault(result => result.Sizing!.Verdict == Verdict.Close) is
            { } close
        )
        {
            yield return $"Number {Number(close)} is cheaper, and too close to call.";
        }

        if (candidates.Any(result => result.Sizing!.Cost.Devices is null))
        {
            yield return "A cost with a + leaves out a device that has no price, and is ranked last.";
        }
    }

    // Drives are sold in decimal units.
    private static string Terabytes(double bytes) =>
        bytes >= 1e12 ? $"{Figure.Number(bytes / 1e12)} TB"
        : bytes >= 1e9 ? $"{Figure.Number(bytes / 1e9)} GB"
        : $"{Figure.Number(bytes / 1e6)} MB";

    private static double Distance(Assessment sizing) =>
        sizing
            .Findings.Where(finding => finding.Verdict != Verdict.Pass)
            .Sum(finding =>
                finding.Actual is { } actual ? Math.Abs(Math.Log(actual / finding.Required)) : double.PositiveInfinity
            );

    private static string Shortfall(CaseResult result, Finding finding)
    {
        if (finding.Actual is not { } actual)
        {
            return result.Phase.Status is Status.OutOfSpace or Status.OutOfMemory
                    ? Names.Dashed(result.Phase.Status).Replace('-', ' ')
                : finding.Name == "life" ? "years unknown: the run was too short for a write to reach the drives"
                : result.Warnings[^1].TrimEnd('.');
        }

        (string label, Func<double?, string> figure) = finding.Name switch
        {
            "rate" => (result.Phase.Status == Status.Overloaded ? "overloaded: ops/s" : "ops/s", value =>
                Figure.Number(value)
            ),
            "latencyP99" => ("p99", Figure.Time),
            "life" => ("years", value => Figure.Number(value)),
            _ => ("full", (Func<double?, string>)Figure.Percent),
        };
        string by =
            finding.Verdict == Verdict.Fail
                ? (
                    actual > 3 * finding.Required
                        ? $"{Figure.Number(actual / finding.Required)}x"
                        : Figure.Error((actual / finding.Required) - 1)
                )
            : Math.Abs(actual - finding.Required) <= finding.Uncertainty ? $"±{figure(finding.Uncertainty)}"
            : finding.Name == "rate" ? "flat out"
            : finding.Name == "life" ? "in too short a run"
            : "amid stalls";
        return $"{label} {figure(actual)}{(result.Sizing!.RuledOut ? " at best" : "")} against "
            + $"{figure(finding.Required)} ({by})";
    }

    private string Describe(CaseResult result)
    {
        CaseSpec spec = result.Case.Spec;
        string type = study
            .Study.Points[result.Case.Point]
            .Devices.First(device => device.Name == result.Case.Device)
            .Type.Name;
        string drives = spec.Device.Array.Count > 1 ? $"{spec.Device.Array.Count} x {type}" : result.Case.Device;
        string memory = spec.Host.Memory is { } all
            ? $"{Figure.Bytes(all)} of RAM"
            : $"a cache of {Figure.Bytes(spec.Host.CacheFor(spec.Engine, spec.Data))}";
        return $"number {Number(result)}, {result.Case.Engine} on {drives} ({Terabytes(spec.Capacity)}), "
            + $"with {memory} and {Figure.Count(spec.Host.Cores, "core")}";
    }
}
