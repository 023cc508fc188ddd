namespace IndexSim.Referee.Engines.Sql;

/// <summary>A statement that is being gathered from a workload's calls.</summary>
internal abstract record Statement(SqlTable Table, long Key)
{
    /// <summary>How many rows it should return or change.</summary>
    public int Rows { get; set; }

    public (SqlTable Table, long Key) Row => (Table, Key);
}

internal sealed record Select(SqlTable Table, long Key) : Statement(Table, Key);

internal sealed record Scan(SqlTable Table, SqlColumn Column, long Key) : Statement(Table, Key)
{
    /// <summary>Whether an entry of a secondary index was just returned, so that the next get is of its row.</summary>
    public bool AwaitsRow { get; set; }
}

internal abstract record Change(SqlTable Table, long Key) : Statement(Table, Key);

internal sealed record Delete(SqlTable Table, long Key) : Change(Table, Key);

/// <summary>An INSERT, or an UPDATE of the value and of the fields that get new secondary keys.</summary>
internal sealed record Write(SqlTable Table, long Key, int ValueSize, bool IsNew) : Change(Table, Key)
{
    public List<(SqlColumn Column, long Key)> Fields { get; } = [];

    /// <summary>Whether the workload changes only indexed fields.</summary>
    public bool KeepsPayload { get; init; }
}
