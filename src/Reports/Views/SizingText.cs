using System.Globalization;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;

namespace IndexSim.Reports.Views;

/// <summary>One sizing question and its answer, in sentences.</summary>
internal sealed class SizingText(StudyResult study, SizingQuestion question)
{
    private readonly CaseResult[] _candidates = [.. question.Candidates];

    /// <summary>A plus sign marks a cost that lacks a device's price.</summary>
    public static string Cost(Cost cost) =>
        string.Create(
            CultureInfo.InvariantCulture,
            $"{cost.Total:N0}{(cost.Devices is null ? "+" : "")} {cost.Currency}"
        );

    /// <summary>The cost with its parts, if some of it is rent or the price of another engine.</summary>
    public static string Itemised(Cost cost)
    {
        string?[] parts =
        [
            cost.MonthlyRent is { } rent ? $"rent of {Money(rent, cost.Currency)} a month" : null,
            cost.EngineChange > 0 ? $"{Money(cost.EngineChange, cost.Currency)} for the change of engine" : null,
        ];
        return parts.Any(part => part is not null) ? $", including {string.Join(" and ", parts.OfType<string>())}" : "";
    }

    public static string Money(double amount, string currency) => $"{Figure.Whole(amount)} {currency}";

    /// <summary>What to provision for each volume.</summary>
    public static string Provisioned(Volume volume) =>
        string.Create(
            CultureInfo.InvariantCulture,
            $"{volume.Capacity / Size.GiB:N0} GiB, {volume.Iops:N0} IOPS and {volume.Throughput / Size.MiB:N0} MiB/s"
        );

    public static string Failure(string requirement) =>
        requirement switch
        {
            RequirementNames.Rate => "it is overloaded",
            RequirementNames.Latency => "p99 is too high",
            RequirementNames.Life => "the drives wear out",
            RequirementNames.Space => "it is too full",
            RequirementNames.SpaceAmp => "it takes too much space",
            _ => "memory runs out",
        };

    public static string Shortfalls(CaseResult result) =>
        string.Join(
            "; ",
            result
                .Sizing!.Findings.Where(finding => finding.Verdict != Verdict.Pass)
                .Select(finding => Shortfall(result, finding))
        );

    public int Number(CaseResult result) => Array.FindIndex(_candidates, other => ReferenceEquals(other, result)) + 1;

    public string Question()
    {
        Requirements needs = question.Requirements;
        string rows = $"{DecimalSize(_candidates[0].Case.Spec.Data.Bytes)} of rows";
        string growth = needs is { Growth: > 0, Plan.Count: 0 }
            ? $" after {Figure.Percent(needs.Growth)} growth a year"
            : "";
        string peak = needs.RateGrowth > 0 || needs.Plan.Count > 0 ? " at the peak" : "";
        List<string> parts = [rows + growth, $"{Figure.Number(needs.Rate)} operations a second{peak}"];
        if (needs.LatencyP99 is { } p99)
        {
            parts.Add($"p99 within {Figure.Time(p99.Seconds)}");
        }

        if (needs.MaxFull < 1)
        {
            parts.Add($"at most {Figure.Percent(needs.MaxFull)} full");
        }

        string purpose = needs.Life is null ? "priced for" : "for";
        string unit = needs.Period == Duration.Year ? "year" : "years";
        parts.Add(string.Create(CultureInfo.InvariantCulture, $"{purpose} {needs.Period / Duration.Year:0.##} {unit}"));
        return string.Join(", ", parts) + ".";
    }

    public CaseResult Nearest() =>
        _candidates.MinBy(result => (result.Sizing!.Verdict, result.Sizing.RuledOut, Distance(result.Sizing)))!;

    public string Hardware(CaseResult result)
    {
        CaseSpec spec = result.Case.Spec;
        string cores = Figure.Count(spec.Host.Cores, "core");
        string server = Memory(spec) is { } memory ? $"{memory} and {cores}" : cores;
        string size = result.Sizing!.Hardware?.Volume is { } volume
            ? (spec.Device.Array.Count > 1 ? "each " : "") + Provisioned(volume)
            : DecimalSize(spec.Capacity);
        return $"{Drives(result.Case)} ({size}), with {server}";
    }

    public List<string> Answer()
    {
        if (question.Recommended is not { } best)
        {
            CaseResult nearest = Nearest();
            string outcome = nearest.Sizing!.Verdict == Verdict.Close ? "Nothing passes for certain" : "Nothing passes";
            return [$"{outcome}. The nearest is {Describe(nearest)}: {Shortfalls(nearest)}.", .. Doubt(nearest)];
        }

        Assessment sizing = best.Sizing!;
        List<string> sentences = [$"Recommended: {Describe(best)}, at {Cost(sizing.Cost)}{Itemised(sizing.Cost)}."];
        if (sizing.Hardware?.Cache is > 0 and var cache)
        {
            sentences.Add($"Give {Figure.Bytes(cache)} of the RAM to the engine's cache.");
        }

        sentences.AddRange(Doubt(best));
        sentences.AddRange(sizing.Flips.Select(BreakingPoint));
        IEnumerable<CaseResult> cheaper = _candidates.TakeWhile(result => !result.Sizing!.Recommended);
        if (cheaper.FirstOrDefault(result => result.Sizing!.Verdict == Verdict.Close) is { } close)
        {
            sentences.Add($"Number {Number(close)} is cheaper, and too close to call.");
        }

        if (_candidates.Any(result => result.Sizing!.Cost.Devices is null))
        {
            sentences.Add("A cost with a + leaves out a device that has no price, and is ranked last.");
        }

        return sentences;
    }

    private static IEnumerable<string> Doubt(CaseResult result)
    {
        if (result.Sizing!.Coarse)
        {
            yield return $"That rests on scale {result.Case.Spec.Scale.Factor}, which is too coarse to "
                + "be trusted. Check it with a smaller run.scale, or with less data on less hardware.";
        }
    }

    private static string BreakingPoint(Flip point)
    {
        string subject = point.Of switch
        {
            GrowthNames.Rate => "The rate",
            GrowthNames.WriteShare => "The share of writes",
            _ => "The data",
        };
        string Text(double value) =>
            point.Of switch
            {
                GrowthNames.Rate => Figure.Number(value),
                GrowthNames.WriteShare => Figure.Percent(value),
                _ => DecimalSize(value),
            };

        string growth =
            point.HoldsUpTo > point.Now
                ? $"{subject} can grow from {Text(point.Now)} to {Text(point.HoldsUpTo)}"
                : $"{subject} can hardly grow from {Text(point.Now)}";
        if (point.Fails is not null)
        {
            return $"{growth}; then {Failure(point.Fails)}.";
        }

        return point.Of == GrowthNames.Data ? $"{growth} at least." : $"{growth}.";
    }

    private static string? Memory(CaseSpec spec)
    {
        if (spec.Host.Memory is { } all)
        {
            return $"{Figure.Bytes(all)} of RAM";
        }

        bool hasCache = spec.Engine.CacheShareOfMemory() > 0;
        return hasCache ? $"a cache of {Figure.Bytes(spec.Host.CacheFor(spec.Engine, spec.Data))}" : null;
    }

    // Drives are sold in decimal units.
    private static string DecimalSize(double bytes) =>
        bytes switch
        {
            >= 1e12 => $"{Figure.Number(bytes / 1e12)} TB",
            >= 1e9 => $"{Figure.Number(bytes / 1e9)} GB",
            _ => $"{Figure.Number(bytes / 1e6)} MB",
        };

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
            return WhyUnknown(result, finding);
        }

        string label = finding.Name switch
        {
            RequirementNames.Rate when result.Phase.Status == Status.Overloaded => "overloaded: ops/s",
            RequirementNames.Rate => "ops/s",
            RequirementNames.Latency => "p99",
            RequirementNames.Life when DriveLife.IsLimitedByFlash(result.Phase) => "NAND years",
            RequirementNames.Life => "years",
            RequirementNames.SpaceAmp => "space",
            _ => "full",
        };
        string bound = result.Sizing!.RuledOut ? " at best" : "";
        string required = InUnitOf(finding, finding.Required);
        return $"{label} {InUnitOf(finding, actual)}{bound} against {required} ({Margin(result, finding, actual)})";
    }

    private static string WhyUnknown(CaseResult result, Finding finding)
    {
        if (result.Phase.Status is Status.OutOfSpace or Status.OutOfMemory)
        {
            return Names.Dashed(result.Phase.Status).Replace('-', ' ');
        }

        return finding.Name == RequirementNames.Life
            ? "years unknown: the run was too short for a write to reach the drives"
            : result.Warnings[^1].TrimEnd('.');
    }

    public static string InUnitOf(Finding finding, double value) =>
        finding.Name switch
        {
            RequirementNames.Rate or RequirementNames.Life or RequirementNames.SpaceAmp => Figure.Number(value),
            RequirementNames.Latency => Figure.Time(value),
            _ => Figure.Percent(value),
        };

    // By how much a figure fails, or why it is too close to call.
    private static string Margin(CaseResult result, Finding finding, double actual)
    {
        if (finding.Verdict == Verdict.Fail)
        {
            double ratio = actual / finding.Required;
            return actual > 3 * finding.Required ? $"{Figure.Number(ratio)}x" : Figure.Error(ratio - 1);
        }

        if (finding.Name == RequirementNames.Life && result[Metric.WriteCycles] < 1)
        {
            return "unproven, since no run that is long enough can be simulated";
        }

        if (Math.Abs(actual - finding.Required) <= finding.Uncertainty)
        {
            return $"±{InUnitOf(finding, finding.Uncertainty)}";
        }

        return finding.Name == RequirementNames.Rate
            ? "flat out, though the rate was sustained"
            : "unproven, since a miniature's stalls are too short";
    }

    private string Describe(CaseResult result) =>
        $"number {Number(result)}, {(result.Sizing!.Kept ? "to keep " : "")}{result.Case.Engine} on {Hardware(result)}";

    private string Drives(Case candidate)
    {
        Named<DeviceSettings> device = study
            .Study.Points[candidate.Point]
            .Devices.First(device => device.Name == candidate.Device);

        // A general model's type, such as nvme-ssd, is nothing that can be ordered.
        string product = device.Settings.Product ?? (device.Type.Model is not null ? device.Type.Name : device.Name);
        ArraySettings array = candidate.Spec.Device.Array;
        string level = array.Raid.ToString().Replace("Raid", "RAID ", StringComparison.Ordinal);
        return array.Count > 1 ? $"{array.Count} x {product} in {level}" : product;
    }
}
