using System.Reflection;

namespace IndexSim.Core.Metrics;

/// <summary>
/// The declaration of one figure in a result. Tables, the report, expectations and the reference derive from it. A
/// result may also hold a plug-in's figures, which have a name and no declaration.
/// </summary>
/// <param name="Name">The dotted name in a result, such as <c>endurance.nandLifeYears</c>.</param>
/// <param name="Unit">What the figure counts.</param>
/// <param name="Meaning">What the figure says, in whole sentences.</param>
public sealed partial record Metric(string Name, MetricUnit Unit, string Meaning)
{
    /// <summary>What a result puts before each name in <see cref="IndexShape.Structure"/>.</summary>
    public const string StructurePrefix = "structure.";

    /// <summary>What the names of a scan's merge costs start with.</summary>
    public const string MergePrefix = "merge.";

    /// <summary>The built-in metrics with a fixed name, in the order of their declarations.</summary>
    public static IReadOnlyList<Metric> All => field ??= Declared<Metric>();

    /// <summary>The built-in families, those for each kind of operation included.</summary>
    public static IReadOnlyList<MetricFamily> Families =>
        field ??= [
            .. Declared<MetricFamily>(),
            .. All.Where(metric => metric.IsMeasuredByKind).Select(metric => metric.ByKind()),
        ];

    /// <summary>Its name in a chart's title or a sentence. By default it is the dotted name.</summary>
    public string Title { get; init; } = Name;

    /// <summary>The heading of its column in a table. By default it is the title.</summary>
    public string Heading
    {
        get => field ?? Title;
        init;
    }

    /// <summary>The heading of its column where room is short. By default it is the usual heading.</summary>
    public string ShortHeading
    {
        get => field ?? Heading;
        init;
    }

    /// <summary>For a count, what a chart's axis says is counted.</summary>
    public string UnitName { get; init; } = "count";

    /// <summary>Whether a result also has this figure for each kind of operation.</summary>
    public bool IsMeasuredByKind { get; init; }

    /// <summary>The last part of the name, which is a structure metric's key in an <see cref="IndexShape"/>.</summary>
    public string Key => Name[(Name.LastIndexOf('.') + 1)..];

    /// <summary>The built-in metric with this name, or null if there is none.</summary>
    public static Metric? Find(string name)
    {
        Metric? exact = All.FirstOrDefault(metric => metric.Name == name);
        if (exact is not null)
        {
            return exact;
        }

        foreach (MetricFamily family in Families)
        {
            if (family.MemberIn(name) is { } member)
            {
                return family[member];
            }
        }

        return null;
    }

    /// <summary>The same figure for each kind of operation, as in <c>operations.KIND.readsPerOp</c>.</summary>
    public MetricFamily ByKind() => new($"operations.KIND.{Name}", Unit, $"This is {Name} for one kind of operation.");

    /// <summary>The same figure for one kind of operation, such as <c>get</c>.</summary>
    public Metric OfKind(string kind) => this with { Name = ByKind()[kind].Name, IsMeasuredByKind = false };

    /// <summary>This metric's figure among some that are kept by name, or null if it is not among them.</summary>
    public double? In(IReadOnlyDictionary<string, double> figures) =>
        figures.TryGetValue(Name, out double value) ? value : null;

    public override string ToString() => Name;

    private static T[] Declared<T>() =>
        [
            .. typeof(Metric)
                .GetProperties(BindingFlags.Public | BindingFlags.Static)
                .Where(property => property.PropertyType == typeof(T))
                .OrderBy(property => property.MetadataToken)
                .Select(property => (T)property.GetValue(null)!),
        ];
}
