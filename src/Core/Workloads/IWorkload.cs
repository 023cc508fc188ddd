namespace IndexSim.Core;

/// <summary>The tables that a workload runs against. Counts and sizes are the miniature's.</summary>
public interface IDataset
{
    /// <summary>The index whose shape a result describes, then the others.</summary>
    IReadOnlyList<IIndex> Indexes { get; }

    long LiveRows { get; }

    /// <summary>Key and value bytes in the rows that exist.</summary>
    long LiveBytes { get; }

    /// <summary>Loads one more row. Returns false once all are loaded.</summary>
    bool LoadNext();
}

/// <summary>An operation that has been chosen but not applied, so that a write can wait for admission first.</summary>
/// <param name="Kind">An index into <see cref="IWorkload.Kinds"/>.</param>
/// <param name="Writes">Whether it needs admission.</param>
public readonly record struct Operation(int Kind, bool Writes);

/// <summary>One phase's stream of operations.</summary>
public interface IWorkload
{
    IReadOnlyList<string> Kinds { get; }

    /// <summary>Clients beside the settings' own, numbered after them, that never wait for an arrival.</summary>
    int DedicatedClients => 0;

    /// <summary>
    /// Whether a run of a stated count starts only that many operations, though clients then stand idle at its end.
    /// </summary>
    bool EndsExactly => false;

    /// <summary>Chooses for count mode's one client, which stands for them all.</summary>
    Operation Choose();

    /// <summary>Chooses for one client of a timed run, which applies the operation before it chooses again.</summary>
    Operation Choose(int client) => Choose();

    void Apply(Operation operation, int client);

    /// <summary>Rewrites one row as the workload would, to age the database without waiting for its reads.</summary>
    void Overwrite();

    /// <summary>Costs that the workload counts for itself, which become metrics as an index's do.</summary>
    IEnumerable<RunningTotal> Totals() => [];
}
