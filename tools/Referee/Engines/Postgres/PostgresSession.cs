using IndexSim.Referee.Engines.Sql;
using Npgsql;

namespace IndexSim.Referee.Engines.Postgres;

internal class PostgresSession(NpgsqlConnection connection) : SqlSession(connection)
{
    protected override string NewPayload(SqlTable table, SqlRow row)
    {
        int? bytes = row.KeepsPayload ? 0 : table.Key.Index.BytesUpdated;
        return bytes switch
        {
            0 => "v",
            > 0 => $"substr(@p1, 1, {bytes}) || substr(v, {bytes + 1})",
            _ => "@p1",
        };
    }
}
