using IndexSim.Core;

namespace IndexSim.Workloads;

public sealed record TransactionSettings : ICheckedSettings
{
    [Setting("Its name in results.")]
    public string Name { get; init; } = "transaction";

    [Setting("How often it is chosen, against the others' weights.", Unit.Number)]
    public double Weight { get; init; } = 1;

    [Setting("What it does, in order. It commits at the end if it wrote.", Max = 10_000)]
    public IReadOnlyList<StatementSettings> Statements { get; init; } = [new()];

    public IEnumerable<SettingProblem> Check()
    {
        if (Name.Length == 0 || Name.Contains('.', StringComparison.Ordinal))
        {
            yield return new(
                nameof(Name),
                "It is a part of metrics' dotted names, so it needs a character and cannot have a dot."
            );
        }
        else if (Statements.Count == 0)
        {
            yield return new(nameof(Statements), "List one statement or more, as in { \"do\": \"get\" }.");
        }
    }
}

public enum Verb
{
    Get,
    Scan,
    Update,
    Insert,
    Delete,

    /// <summary>Delete a row, and insert one with the same primary key.</summary>
    Replace,

    /// <summary>Overwrite a row without reading it, as a key-value store does.</summary>
    Put,
}

public enum RowChoice
{
    /// <summary>Each from the workload's distribution.</summary>
    Random,

    /// <summary>The row that the transaction used last.</summary>
    Same,
    First,

    /// <summary>Adjacent rows from the middle of the table.</summary>
    Middle,

    /// <summary>Where the client's last scan ended.</summary>
    Onward,
}

public sealed record StatementSettings
{
    [Setting("What it does to a row. A write other than a put reads the row first, and leaves a missing one alone.")]
    public Verb Do { get; init; }

    [Setting("The table's name. By default, the first.")]
    public string? Table { get; init; }

    [Setting("For a get or scan, the index that it goes through. For an update, the one whose columns alone change.")]
    public string? Index { get; init; }

    [Setting("Whether an update adds 1 to the indexed value, in place of drawing a new one.")]
    public bool Increments { get; init; }

    [Setting("How many rows it works on, or for a scan how many ranges.", Min = 1, Max = 100_000)]
    public int Times { get; init; } = 1;

    [Setting("Rows that a scan returns. By default the workload's scanLength.", Min = 1, Max = 1_000_000)]
    public int? Length { get; init; }

    [Setting("Which rows it works on.")]
    public RowChoice Rows { get; init; }
}
