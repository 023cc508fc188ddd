using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;
using IndexSim.Core;

namespace IndexSim.Studies;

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
        try
        {
            return binder.Problems.Count > problems
                ? [node]
                :
                [
                    .. range
                        .Values(target)
                        .Select(value => Write(value, target, node.Origin))
                        .DistinctBy(value => value.Text),
                ];
        }
        catch (FormatException error)
        {
            binder.Report(node, path, $"Cannot use this range. {error.Message}");
            return [node];
        }
    }

    // An engine's own options have no declaration, and their suffixes are binary.
    private static double Read(string text, Setting? target) =>
        target?.Type == typeof(Duration) ? Quantity.ReadDuration(text).Seconds
        : target?.Type == typeof(SizeOrShare) || target is null
            ? Quantity.Read(text, text.Contains('%', StringComparison.Ordinal) ? Unit.Share : Unit.Bytes)
        : Quantity.Read(text, target.Declared.Unit);

    private static Node Write(double value, Setting? target, Origin origin)
    {
        bool isWhole = target?.Type == typeof(int) || target?.Type == typeof(long);

        // Twelve digits hide the error in sums such as 0.1 + 0.2.
        string number =
            isWhole || double.IsInteger(value)
                ? Math.Round(value).ToString("F0", CultureInfo.InvariantCulture)
                : value.ToString("G12", CultureInfo.InvariantCulture);
        return target?.Type == typeof(Duration) ? Node.String(Quantity.Write(Duration.FromSeconds(value)), origin)
            : target?.Declared.Unit == Unit.Bytes ? Node.String(Quantity.WriteSize((long)Math.Round(value)), origin)
            : new Node(JsonValueKind.Number, origin, number);
    }

    [GeneratedRegex(
        @"^\s*(?<from>\.?\d[^\s]*?(?:\s[a-z%/]+)?)\s*\.\.\s*(?<to>\.?\d.*?)(?:\s*(?:step|by|:)\s*(?<step>.+?)|\s*[x*]\s*(?<factor>.+?))?\s*$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Shorthand();

    private IEnumerable<double> Values(Setting? target)
    {
        if (From is null || To is null || new object?[] { Step, Factor, Points }.Count(given => given is not null) > 1)
        {
            throw new FormatException("Give from and to, and one of step, factor and points.");
        }

        double from = Read(From, target);
        double to = Read(To, target);
        bool isCount =
            target?.Declared.Unit is Unit.Count or Unit.Number
            && target.Type != typeof(Duration)
            && double.IsInteger(from)
            && double.IsInteger(to);
        double step =
            Points is { } points ? (to - from) / (points - 1)
            : Step is not null ? Read(Step, target)
            : isCount || Factor is not null ? 1
            : throw new FormatException(
                $"Say how it advances, as in \"{From}..{To} x2\" or \"{From}..{To} step {From}\"."
            );
        if (to <= from || step <= 0 || (Factor is not null && from <= 0))
        {
            throw new FormatException(
                "It has to rise: to above from, a step above zero, and with a factor a start above zero."
            );
        }

        double count = Math.Floor((Factor is { } factor ? Math.Log(to / from, factor) : (to - from) / step) + 1e-9) + 1;
        return count <= Limits.Cases
            ? Enumerable
                .Range(0, (int)count)
                .Select(i => Factor is { } factor ? from * Math.Pow(factor, i) : from + (i * step))
            : throw new FormatException(
                $"It has {count:N0} values, and the limit is {Limits.Cases:N0} cases. Take larger steps."
            );
    }
}
