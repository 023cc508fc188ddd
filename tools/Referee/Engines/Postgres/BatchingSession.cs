using System.Globalization;
using System.Text.RegularExpressions;
using Npgsql;

namespace IndexSim.Referee.Engines.Postgres;

/// <summary>
/// Sends the workload's statements in batches, since waiting for each answer takes longer than the statement does. The
/// server still runs them one by one, and commits each that is not in a transaction.
/// </summary>
internal sealed partial class BatchingSession(NpgsqlConnection connection) : PostgresSession(connection)
{
    private const int LargestBatch = 100;

    private readonly Dictionary<string, string> _numbered = [];
    private readonly List<NpgsqlBatchCommand> _waiting = [];
    private int _expectedRows;

    public override void Execute(string sql)
    {
        if (sql is "BEGIN" or "COMMIT")
        {
            Change(sql);
            return;
        }

        Send();
        base.Execute(sql);
    }

    public override List<object[]> Query(string sql)
    {
        Send();
        return base.Query(sql);
    }

    /// <summary>The rows are counted when the batch has run.</summary>
    public override void CheckRows(int found, int expected)
    {
        _expectedRows += expected;
        if (_waiting.Count >= LargestBatch)
        {
            Send();
        }
    }

    protected override int Read(string sql, params object[] values) => Change(sql, values);

    protected override int Change(string sql, params object[] values)
    {
        var command = new NpgsqlBatchCommand(Numbered(sql));
        foreach (object value in values)
        {
            command.Parameters.Add(new NpgsqlParameter { Value = value });
        }

        _waiting.Add(command);
        return 0;
    }

    [GeneratedRegex("@p([0-9]+)")]
    private static partial Regex Parameter();

    // PostgreSQL's own parameters start at $1, and spare the driver from parsing the statement.
    private string Numbered(string sql)
    {
        if (!_numbered.TryGetValue(sql, out string? text))
        {
            text = Parameter()
                .Replace(sql, name => $"${int.Parse(name.Groups[1].Value, CultureInfo.InvariantCulture) + 1}");
            _numbered[sql] = text;
        }

        return text;
    }

    private void Send()
    {
        if (_waiting.Count == 0)
        {
            return;
        }

        // Without a barrier after each statement, the whole batch would be one transaction.
        using var batch = new NpgsqlBatch((NpgsqlConnection)Connection) { EnableErrorBarriers = true, Timeout = 0 };
        _waiting.ForEach(batch.BatchCommands.Add);
        batch.ExecuteNonQuery();
        base.CheckRows(_waiting.Sum(command => (int)command.Rows), _expectedRows);
        _waiting.Clear();
        _expectedRows = 0;
    }
}
