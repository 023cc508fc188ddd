using System.Text.RegularExpressions;
using IndexSim.Host;

namespace IndexSim.Tests.Laws;

/// <summary>Laws that hold however short a run is. Each yields the ways in which it is broken.</summary>
internal sealed partial class FigureLaws(CaseResult result)
{
    // What sums of doubles lose.
    private const double Rounding = 1e-6;

    private readonly PhaseResult _phase = result.Phase;
    private readonly CaseSpec _spec = result.Case.Spec;

    public IEnumerable<string> NoFigureIsNegativeOrNotANumber()
    {
        IEnumerable<(string Name, double Value)> figures =
        [
            .. _phase.Metrics.Concat(_phase.Confidence).Select(figure => (figure.Key, figure.Value)),
            .. _phase.Timeline.SelectMany(series => series.Value.Select(value => ($"timeline.{series.Key}", value))),
            .. _phase.Levels.Select(level => ($"levels.{level.Name}", (double)level.Bytes)),
        ];
        return figures
            .Where(figure => !double.IsFinite(figure.Value) || figure.Value < -1e-9)
            .Select(figure => $"{figure.Name} is {figure.Value}")
            .Concat(result.Warnings.Where(warning => NotANumber().IsMatch(warning)));
    }

    public IEnumerable<string> AnAutomaticCapacityIsEnough()
    {
        bool isAutomatic = _spec.Device.StatedCapacity() is null && _spec.Device.LogDevice?.StatedCapacity() is null;
        bool isFaithful = !result.Warnings.Any(warning => warning.StartsWith("Scale ", StringComparison.Ordinal));
        bool isFilled = _spec.Phases.Any(phase => phase.FillTo > 0);
        return _phase.Status == Status.OutOfSpace && isAutomatic && isFaithful && !isFilled ? _phase.Warnings : [];
    }

    public IEnumerable<string> WritesNeverStopForGood() =>
        _phase.Status == Status.Overloaded && _phase.Metrics.Count == 0 ? ["there are no figures"] : [];

    public IEnumerable<string> ACaseThatStopsSaysWhy() =>
        !result.IsFinished && _phase.Warnings.Count == 0 ? [$"{_phase.Status} has no warning"] : [];

    public IEnumerable<string> PercentilesRise() =>
        from prefix in LatencyPrefixes()
        from step in new[] { ("P50", "P99"), ("P99", "P999"), ("P999", "Max") }
        from broken in AtMost(prefix + step.Item1, result[prefix + step.Item2])
        select broken;

    // The histogram keeps three digits.
    public IEnumerable<string> TheMeanLatencyIsAtMostTheLargest() =>
        LatencyPrefixes().SelectMany(prefix => AtMost(prefix + "Mean", result[prefix + "Max"] * 1.002));

    public IEnumerable<string> AShareIsAtMostOne()
    {
        string[] others = ["stallShare", "fullness", "fullnessPeak", "bloomFalsePositiveRate"];
        return Under("utilisation.").Concat(others).SelectMany(name => AtMost(name, 1));
    }

    public IEnumerable<string> AValueIsAtMostItsPeak() =>
        [.. AtMost("diskSize", result["diskSizePeak"]), .. AtMost("fullness", result["fullnessPeak"])];

    public IEnumerable<string> APartIsAtMostItsWhole() => AtMost("backgroundBytesReadPerOp", result["bytesReadPerOp"]);

    public IEnumerable<string> TheKindsOfOperationAddUpToAll()
    {
        string[] shares = [.. Under("operations.").Where(name => name.EndsWith(".share", StringComparison.Ordinal))];
        double sum = shares.Sum(result.Metric);
        return shares.Length > 0 && Math.Abs(sum - 1) > Rounding ? [$"their shares add up to {sum}"] : [];
    }

    // A little may still be in the drive's buffer.
    public IEnumerable<string> FlashTakesAtLeastWhatItIsSent()
    {
        double? written = result["bytesWrittenPerOp"] * result["operationCount"] / _spec.Scale.Factor;
        return written > Size.MiB && result["flashAmp"] < 0.99 ? [$"flashAmp is {result["flashAmp"]}"] : [];
    }

    public IEnumerable<string> MemoryInUseFitsTheHost()
    {
        double used = Under("memory.").Sum(result.Metric);
        return used > _spec.Host.Memory * 1.02 ? [$"{used} B are used of {_spec.Host.Memory}"] : [];
    }

    public IEnumerable<string> ClientsAreNotTheBottleneckWhileAResourceIsBusy() =>
        from name in Under("utilisation.")
        where _phase.Bottleneck == "clients" && result[name] >= 0.99
        select $"{name} is {result[name]}";

    [GeneratedRegex(@"\bNaN\b|Infinity|∞")]
    private static partial Regex NotANumber();

    private IEnumerable<string> Under(string prefix) =>
        _phase.Metrics.Keys.Where(name => name.StartsWith(prefix, StringComparison.Ordinal));

    private IEnumerable<string> LatencyPrefixes() =>
        from name in _phase.Metrics.Keys
        where name.EndsWith("latencyP50", StringComparison.Ordinal)
        select name[..^"P50".Length];

    private IEnumerable<string> AtMost(string name, double? most) =>
        result[name] > (most * (1 + Rounding)) + 1e-12 ? [$"{name} is {result[name]}, above {most}"] : [];
}
