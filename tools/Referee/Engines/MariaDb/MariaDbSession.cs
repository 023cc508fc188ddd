using System.Globalization;
using IndexSim.Referee.Engines.Sql;
using MySqlConnector;

namespace IndexSim.Referee.Engines.MariaDb;

internal sealed class MariaDbSession(MySqlConnection connection, bool skipsOptimizer) : SqlSession(connection)
{
    /// <summary>A key, a field or a value as SQL writes it.</summary>
    public static string Literal(object? value) =>
        value is byte[] bytes
            ? $"x'{Convert.ToHexString(bytes)}'"
            : Convert.ToString(value, CultureInfo.InvariantCulture)!;

    public long Status(string name) =>
        Convert.ToInt64(Query($"SHOW GLOBAL STATUS LIKE '{name}'")[0][1], CultureInfo.InvariantCulture);

    // HANDLER goes past the optimizer, which would read up to ten leaves to estimate the rows in a range.
    public override int Scan(SqlTable table, SqlColumn column, object first, int rows)
    {
        if (!skipsOptimizer)
        {
            return base.Scan(table, column, first, rows);
        }

        string index = column == table.Key ? "`PRIMARY`" : column.Name;
        Execute($"HANDLER {table.Name} OPEN");
        int found = Query($"HANDLER {table.Name} READ {index} >= ({Literal(first)}) LIMIT {rows}").Count;
        Execute($"HANDLER {table.Name} CLOSE");
        return found;
    }

    protected override string NewPayload(SqlTable table, SqlRow row) => row.KeepsPayload ? "v" : "@p1";
}
