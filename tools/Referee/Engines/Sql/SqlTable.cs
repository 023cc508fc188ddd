using IndexSim.Core;

namespace IndexSim.Referee.Engines.Sql;

/// <summary>
/// A table with the key <c>k</c>, the indexed fields <c>s0</c>, <c>s1</c> and so on, and the rest of the value in
/// <c>v</c>.
/// </summary>
internal sealed class SqlTable(string name, IndexSpec primary)
{
    public string Name => name;

    public SqlColumn Key { get; } = new("k", primary.KeySize, primary);

    public List<SqlColumn> Fields { get; } = [];

    /// <summary>The bytes in <c>v</c> of a row whose whole value has this length.</summary>
    public int PayloadSize(int valueSize) => Math.Max(0, valueSize - Fields.Sum(column => column.Size));
}

/// <summary>A key or an indexed field. One of 4 or 8 B is an integer, and any other is binary.</summary>
internal sealed record SqlColumn(string Name, int Size, IndexSpec Index)
{
    public KeyFormat Format { get; } = new(Index);

    public bool IsInteger => Size is sizeof(int) or sizeof(long);
}

/// <summary>
/// A row to write, with its columns as a statement's parameters. A field that stays as it is is null.
/// </summary>
internal sealed record SqlRow(object Key, object?[] Fields, byte[] Payload)
{
    /// <inheritdoc cref="Write.KeepsPayload"/>
    public bool KeepsPayload { get; init; }
}
