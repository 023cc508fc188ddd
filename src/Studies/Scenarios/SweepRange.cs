using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// A sweep's values as a range: <c>{ "from", "to" }</c> with a <c>step</c>, a <c>factor</c> or a number of
/// <c>points</c>, or the same as text, as in <c>2..10</c>, <c>0.5..0.9 step 0.1</c> or <c>1GiB..64GiB x2</c>.
/// </summary>
internal sealed partial record SweepRange
{
    [Setting("The first value.")]
    public string? From { get; init; }

    [Setting("The value that is not passed.")]
    public string? To { get; init; }

    [Setting("What is added each time. By default 1, for a count.")]
    public string? Step { get; init; }

    [Setting("What each value is multiplied by, in place of a step.", Unit.Number, Min = 1.001)]
    public double? Factor { get; init; }

    [Setting("How many evenly spaced values there are, in place of a step.", Min = 2, Max = Limits.Cases)]
    public int? Points { get; init; }

    /// <summary>The values that a node stands for: those of a range, or else itself.</summary>
    /// <param name="node">One item of a sweep's list.</param>
    /// <param name="path">The path that is swept.</param>
    /// <param name="target">
    /// The setting at that path, whose unit says whether 1M is a million, a mebibyte or a minute.
    /// </param>
    /// <param name="binder">Takes the problems.</param>
    public static IEnumerable<Node> Expand(Node node, string path, Setting? target, Binder binder)
    {
        if (node.Kind == JsonValueKind.String && Shorthand().Match(node.Text) is { Success: true } match)
        {
            Group[] parts = [.. match.Groups.Values.Skip(1).Where(group => group.Success)];
            node = Node.EmptyObject(node.Origin) with
            {
                Members = [.. parts.Select(part => (part.Name, Node.String(part.Value, node.Origin)))],
            };
        }

        if (node["from"] is null && node["to"] is null)
        {
            return [node];
        }

        int problems = binder.Problems.Count;
        SweepRange range = binder.Bind<SweepRange>(node, path);
        if (binder.Problems.Count > problems)
        {
            return [node];
        }

        try
        {
            IEnumerable<Node> values = range
                .Values(target, node.Origin)
                .Select(value => Write(value, target, node.Origin));
            return [.. values.DistinctBy(value => value.Text)];
        }
        catch (FormatException error)
        {
            binder.Report(node, path, $"Cannot use this range. {error.Message}");
            return [node];
        }
    }

    private static double Read(string text, Setting? target, Origin origin)
    {
        if (target?.Type == typeof(Duration))
        {
            return ValueReader.ReadTime(target, Node.String(text, origin)).Seconds;
        }

        // An engine's own options have no declaration, and their suffixes are binary.
        if (target is null || target.Type == typeof(SizeOrShare))
        {
            return Quantity.Read(text, text.Contains('%', StringComparison.Ordinal) ? Unit.Share : Unit.Bytes);
        }

        return ValueReader.ReadAmount(target, Node.String(text, origin));
    }

    private static Node Write(double value, Setting? target, Origin origin)
    {
        if (target?.Type == typeof(Duration))
        {
            return Node.String(Quantity.Write(Duration.FromSeconds(value)), origin);
        }

        if (target?.Declared.Unit == Unit.Bytes)
        {
            return Node.String(Quantity.WriteSize((long)Math.Round(value)), origin);
        }

        bool isWhole = target?.Type == typeof(int) || target?.Type == typeof(long);

        // Twelve digits hide the error in sums such as 0.1 + 0.2.
        string number =
            isWhole || double.IsInteger(value)
                ? Math.Round(value).ToString("F0", CultureInfo.InvariantCulture)
                : value.ToString("G12", CultureInfo.InvariantCulture);
        return new Node(JsonValueKind.Number, origin, number);
    }

    [GeneratedRegex(
        @"^\s*(?<from>\.?\d[^\s]*?(?:\s[a-z%/]+)?)\s*\.\.\s*(?<to>\.?\d.*?)"
            + @"(?:\s*(?:step|by|:)\s*(?<step>.+?)|\s*[x*]\s*(?<factor>.+?))?\s*$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Shorthand();

    private IEnumerable<double> Values(Setting? target, Origin origin)
    {
        if (From is null || To is null || new object?[] { Step, Factor, Points }.Count(given => given is not null) > 1)
        {
            throw new FormatException("Give from and to, and one of step, factor and points.");
        }

        double from = Read(From, target, origin);
        double to = Read(To, target, origin);
        double step = StepBetween(from, to, target, origin);
        if (to <= from || step <= 0 || (Factor is not null && from <= 0))
        {
            throw new FormatException(
                "It has to rise: to above from, a step above zero, and with a factor a start above zero."
            );
        }

        // The margin keeps the last value from being lost to rounding.
        double steps = Factor is null ? (to - from) / step : Math.Log(to / from, Factor.Value);
        double count = Math.Floor(steps + 1e-9) + 1;
        if (count is not <= Limits.Cases)
        {
            throw new FormatException(
                $"It has {count:N0} values, and the limit is {Limits.Cases:N0} cases. Take larger steps."
            );
        }

        double ValueAt(int i) => Factor is { } factor ? from * Math.Pow(factor, i) : from + (i * step);
        return Enumerable.Range(0, (int)count).Select(ValueAt);
    }

    private double StepBetween(double from, double to, Setting? target, Origin origin)
    {
        if (Points is { } points)
        {
            return (to - from) / (points - 1);
        }

        if (Step is not null)
        {
            return Read(Step, target, origin);
        }

        bool isCount = target?.Declared.Unit is Unit.Count or Unit.Number && target.Type != typeof(Duration);
        bool countsInOnes = isCount && double.IsInteger(from) && double.IsInteger(to);
        if (countsInOnes || Factor is not null)
        {
            return 1;
        }

        throw new FormatException($"Say how it advances, as in \"{From}..{To} x2\" or \"{From}..{To} step {From}\".");
    }
}
