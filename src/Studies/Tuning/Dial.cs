using IndexSim.Studies.Options.Files;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Tuning;

/// <summary>The kinds of figure that an option can improve. Times and costs depend on all of them.</summary>
[Flags]
internal enum Concerns
{
    None = 0,
    Reads = 1,
    Writes = 2,
    Space = 4,
    Time = 8,
    All = Reads | Writes | Space | Time,
}

/// <summary>An option that may be tuned, as a preset declares it under <c>tunable</c>.</summary>
/// <param name="Names">The option's name, and any others that take its place when they are stated.</param>
/// <param name="Setting">The model's key that it sets, which gives its present value and orders its values.</param>
/// <param name="Values">What it may be set to. A percentage is a share of host.memory.</param>
internal sealed record Dial(IReadOnlyList<string> Names, string Setting, IReadOnlyList<Node> Values)
{
    public const string CacheSetting = "cacheSize";

    public Concerns Helps { get; init; }

    public OptionScope Scope { get; init; }

    /// <summary>Whether it is also tried for one column family at a time.</summary>
    public bool PerFamily { get; init; }

    /// <summary>For a size, the most that it may be for each byte of data.</summary>
    public double MostOfData { get; init; } = double.PositiveInfinity;

    /// <summary>The setting of another dial that may have to rise with this one before either helps.</summary>
    public string? Partner { get; init; }

    /// <summary>Whether it chooses a codec, which can be judged only if the scenario says how data shrinks.</summary>
    public bool IsCodec { get; init; }

    /// <summary>How the engine writes a mebibyte, for a share of memory.</summary>
    public string Mebibyte { get; init; } = "M";

    /// <inheritdoc cref="OptionEdit.Elsewhere"/>
    public string? Elsewhere { get; init; }

    /// <summary>What a change may cost that no figure shows.</summary>
    public string? Caution { get; init; }

    /// <summary>What a crash may do once it is changed. Such a dial is turned only on request.</summary>
    public string? Risk { get; init; }

    /// <summary>A preset's dials. Each takes the place of those of its model that have the same setting.</summary>
    public static IReadOnlyList<Dial> Of(Node? tunable, IReadOnlyList<Dial> inherited)
    {
        ILookup<string, Dial> own = (tunable?.Items ?? []).Select(Read).ToLookup(dial => dial.Setting);
        IEnumerable<Dial> replaced = inherited.SelectMany(dial =>
            own.Contains(dial.Setting) ? own[dial.Setting] : [dial]
        );
        return [.. replaced.Concat(own.SelectMany(dials => dials)).Distinct()];
    }

    private static Dial Read(Node node) =>
        new([.. node["option"]!.AsList().Select(name => name.Text)], node["setting"]!.Text, node["values"]!.Items)
        {
            Helps = Enum.Parse<Concerns>(node["helps"]!.Text, ignoreCase: true),
            Scope = Enum.Parse<OptionScope>(node["scope"]?.Text ?? "server", ignoreCase: true),
            PerFamily = node["perFamily"] is not null,
            MostOfData = node["mostOfData"] is { } most
                ? Quantity.Read(most.Text, Core.Unit.Number)
                : double.PositiveInfinity,
            Partner = node["partner"]?.Text,
            IsCodec = node["codec"] is not null,
            Mebibyte = node["mebibyte"]?.Text ?? "M",
            Elsewhere = node["elsewhere"]?.Text,
            Caution = node["caution"]?.Text,
            Risk = node["risk"]?.Text,
        };
}
