namespace IndexSim.Core.Metrics;

/// <summary>Metrics that differ in one part of their name, such as the utilisation of each resource.</summary>
public sealed class MetricFamily
{
    private readonly string _prefix;
    private readonly string _suffix;

    /// <param name="pattern">The name, with the part that varies in capitals: <c>utilisation.RESOURCE</c>.</param>
    /// <param name="unit">What each figure counts.</param>
    /// <param name="meaning">What each figure says, in whole sentences.</param>
    internal MetricFamily(string pattern, MetricUnit unit, string meaning)
    {
        Pattern = pattern;
        Unit = unit;
        Meaning = meaning;
        string placeholder = pattern.Split('.').First(part => part.All(char.IsAsciiLetterUpper));
        string[] sides = pattern.Split(placeholder, 2);
        _prefix = sides[0];
        _suffix = sides[1];
    }

    /// <summary>The name, with the part that varies in capitals.</summary>
    public string Pattern { get; }

    public MetricUnit Unit { get; }

    public string Meaning { get; }

    /// <summary>The metric for one member, such as one resource.</summary>
    public Metric this[string member] => new(_prefix + member + _suffix, Unit, Meaning);

    /// <summary>The member that a metric's name is about, or null if the metric is not of this family.</summary>
    public string? MemberIn(string name)
    {
        bool hasAffixes =
            name.Length >= _prefix.Length + _suffix.Length
            && name.StartsWith(_prefix, StringComparison.Ordinal)
            && name.EndsWith(_suffix, StringComparison.Ordinal);
        if (!hasAffixes)
        {
            return null;
        }

        string member = name[_prefix.Length..^_suffix.Length];
        return member.Contains('.', StringComparison.Ordinal) ? null : member;
    }

    /// <summary>This family's figures among some that are kept by name, each under its member's name.</summary>
    public IReadOnlyDictionary<string, double> In(IReadOnlyDictionary<string, double> figures)
    {
        OrderedDictionary<string, double> members = [];
        foreach ((string name, double value) in figures)
        {
            if (MemberIn(name) is { } member)
            {
                members[member] = value;
            }
        }

        return members;
    }

    /// <summary>A user's name, such as a table's, as a member's. A dot would split the metric's name.</summary>
    public static string MemberFor(string name) => name.Replace('.', '_');
}
