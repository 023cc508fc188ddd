using System.Data.Common;

namespace IndexSim.Referee.Engines.Sql;

/// <summary>A client with a connection of its own.</summary>
internal sealed class SqlClient(Func<SqlSession> session, bool defers) : RealClient(defers)
{
    // The classes of SQLSTATE for a broken constraint and for a transaction that was rolled back.
    private static readonly string[] LostRaces = ["23", "40"];

    public SqlSession Session => session();

    public bool IsInTransaction { get; set; }

    /// <summary>
    /// Clients overtake each other, so two may deadlock, or an insert may come before the delete that was drawn first.
    /// The operation then ends there.
    /// </summary>
    public override void Play()
    {
        try
        {
            base.Play();
        }
        catch (DbException error) when (LostRaces.Contains(error.SqlState?[..2]))
        {
            Session.Execute("ROLLBACK");
            IsInTransaction = false;
        }
    }
}
