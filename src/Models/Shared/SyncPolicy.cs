namespace IndexSim.Models;

public enum SyncPolicy
{
    /// <summary>Commits are logged but not synced.</summary>
    None,

    /// <summary>A commit waits until the log is durable. Commits that arrive during one sync share the next.</summary>
    Commit,

    /// <summary>The log is synced on a timer, and nobody waits.</summary>
    Interval,
}
