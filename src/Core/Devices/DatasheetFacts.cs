using IndexSim.Core.Settings;

namespace IndexSim.Core.Devices;

/// <summary>Lines of a datasheet that describe a device, and that a user copies along with its speeds.</summary>
public sealed record DatasheetFacts
{
    [Setting(
        "The period for which a flash drive's dwpd is rated. By default five years.",
        Min = 86_400,
        Kind = FigureKind.Lifetime
    )]
    public Duration? Warranty { get; init; }

    [Setting("The kind of flash, such as TLC or QLC. It is only recorded: eraseCycles says how fast the flash wears.")]
    public string? Nand { get; init; }

    [Setting("The power that it draws. It is only recorded.")]
    public string? Power { get; init; }

    [Setting("How it is attached. It is only recorded: the sequential rates stand for the link.")]
    public string? Interface { get; init; }

    [Setting("Its shape. It is only recorded.")]
    public string? FormFactor { get; init; }

    [Setting("The mean time between failures. It is only recorded.")]
    public string? Mtbf { get; init; }

    internal IEnumerable<string> Notes()
    {
        (string Name, string? Text)[] all =
        [
            (nameof(Nand), Nand),
            (nameof(Power), Power),
            (nameof(Interface), Interface),
            (nameof(FormFactor), FormFactor),
            (nameof(Mtbf), Mtbf),
        ];
        string[] given = [.. all.Where(fact => fact.Text is not null).Select(fact => Names.Camel(fact.Name))];
        if (given.Length > 0)
        {
            string advice = Nand is null ? "" : " To say how fast this kind of flash wears, set eraseCycles.";
            yield return $"These keys of the device are recorded but not modelled: {string.Join(", ", given)}.{advice}";
        }
    }
}
