using System.Data.Common;
using System.Globalization;

namespace IndexSim.Referee.Engines.Sql;

/// <summary>An open connection, and the workload's statements on it. Each is prepared once.</summary>
internal class SqlSession(DbConnection connection) : IDisposable
{
    private readonly Dictionary<string, DbCommand> _prepared = [];

    public DbConnection Connection => connection;

    public void Execute(string sql)
    {
        using DbCommand command = Command(sql);
        command.ExecuteNonQuery();
    }

    /// <summary>Every row that a query returns.</summary>
    public List<object[]> Query(string sql)
    {
        using DbCommand command = Command(sql);
        using DbDataReader reader = command.ExecuteReader();
        List<object[]> rows = [];
        while (reader.Read())
        {
            rows.Add(new object[reader.FieldCount]);
            reader.GetValues(rows[^1]);
        }

        return rows;
    }

    /// <summary>The first column of a query's first row.</summary>
    public T Scalar<T>(string sql) => (T)Convert.ChangeType(Query(sql)[0][0], typeof(T), CultureInfo.InvariantCulture);

    // Each of these returns the number of rows that it read or changed.
    public int Select(SqlTable table, object key) => Read($"SELECT v FROM {table.Name} WHERE k = @p0", key);

    public virtual int Scan(SqlTable table, SqlColumn column, object first, int rows) =>
        Read($"SELECT v FROM {table.Name} WHERE {column.Name} >= @p0 ORDER BY {column.Name} LIMIT @p1", first, rows);

    public int Delete(SqlTable table, object key) =>
        Prepared($"DELETE FROM {table.Name} WHERE k = @p0", key).ExecuteNonQuery();

    /// <summary>The table's columns have to be in this order: k, the fields, v.</summary>
    public int Insert(SqlTable table, SqlRow row)
    {
        object[] values = [row.Key, .. row.Fields!, row.Payload];
        string places = string.Join(", ", values.Select((_, i) => $"@p{i}"));
        return Prepared($"INSERT INTO {table.Name} VALUES ({places})", values).ExecuteNonQuery();
    }

    public int Update(SqlTable table, SqlRow row)
    {
        List<string> assignments = ["v = @p1"];
        List<object> values = [row.Key, row.Payload];
        foreach ((SqlColumn column, object? value) in table.Fields.Zip(row.Fields))
        {
            if (value is not null)
            {
                assignments.Add($"{column.Name} = @p{values.Count}");
                values.Add(value);
            }
        }

        string sql = $"UPDATE {table.Name} SET {string.Join(", ", assignments)} WHERE k = @p0";
        return Prepared(sql, [.. values]).ExecuteNonQuery();
    }

    public void Dispose()
    {
        foreach (DbCommand command in _prepared.Values)
        {
            command.Dispose();
        }

        connection.Dispose();
    }

    private int Read(string sql, params object[] values)
    {
        using DbDataReader reader = Prepared(sql, values).ExecuteReader();
        int rows = 0;
        while (reader.Read())
        {
            rows++;
        }

        return rows;
    }

    private DbCommand Command(string sql)
    {
        DbCommand command = connection.CreateCommand();
        command.CommandText = sql;
        command.CommandTimeout = 0;
        return command;
    }

    private DbCommand Prepared(string sql, params object[] values)
    {
        if (!_prepared.TryGetValue(sql, out DbCommand? command))
        {
            command = Command(sql);
            foreach ((int i, object value) in values.Index())
            {
                DbParameter parameter = command.CreateParameter();
                parameter.ParameterName = $"@p{i}";
                parameter.Value = value;
                command.Parameters.Add(parameter);
            }

            command.Prepare();
            _prepared[sql] = command;
        }

        foreach ((int i, object value) in values.Index())
        {
            command.Parameters[i].Value = value;
        }

        return command;
    }
}
