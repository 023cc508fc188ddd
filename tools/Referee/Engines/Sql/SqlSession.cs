using System.Data.Common;
using System.Globalization;
using IndexSim.Core;

namespace IndexSim.Referee.Engines.Sql;

/// <summary>An open connection, and the workload's statements on it. Each is prepared once.</summary>
internal class SqlSession(DbConnection connection) : IDisposable
{
    private readonly Dictionary<string, DbCommand> _prepared = [];

    public DbConnection Connection => connection;

    public virtual void Execute(string sql)
    {
        using DbCommand command = Command(sql);
        command.ExecuteNonQuery();
    }

    /// <summary>Every row that a query returns.</summary>
    public virtual List<object[]> Query(string sql)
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

    /// <summary>Checks the number of rows that the last statement read or changed.</summary>
    public virtual void CheckRows(int found, int expected) =>
        Invariant.Require(found == expected, "the real engine has the rows that the workload gave it");

    // Each of these returns the number of rows that it read or changed.
    public int Select(SqlTable table, object key) => Read($"SELECT v FROM {table.Name} WHERE k = @p0", key);

    public virtual int Scan(SqlTable table, SqlColumn column, object first, int rows) =>
        Read($"SELECT v FROM {table.Name} WHERE {column.Name} >= @p0 ORDER BY {column.Name} LIMIT @p1", first, rows);

    public int Delete(SqlTable table, object key) => Change($"DELETE FROM {table.Name} WHERE k = @p0", key);

    /// <summary>The table's columns have to be in this order: k, the fields, v.</summary>
    public int Insert(SqlTable table, SqlRow row)
    {
        object[] values = [row.Key, .. row.Fields!, row.Payload];
        string places = string.Join(", ", values.Select((_, i) => $"@p{i}"));
        return Change($"INSERT INTO {table.Name} VALUES ({places})", values);
    }

    public int Update(SqlTable table, SqlRow row)
    {
        List<string> assignments = [$"v = {NewPayload(table, row)}"];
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
        return Change(sql, [.. values]);
    }

    public void Dispose()
    {
        foreach (DbCommand command in _prepared.Values)
        {
            command.Dispose();
        }

        connection.Dispose();
    }

    /// <summary>What an update sets v to. The payload that was drawn for the row is @p1.</summary>
    protected virtual string NewPayload(SqlTable table, SqlRow row) => "@p1";

    protected virtual int Change(string sql, params object[] values) => Prepared(sql, values).ExecuteNonQuery();

    protected virtual int Read(string sql, params object[] values)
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
