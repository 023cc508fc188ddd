using IndexSim.Core;

namespace IndexSim.Models.Shared.Locking;

/// <summary>What an engine's clients have to do one at a time.</summary>
public sealed record LockSettings
{
    [Setting("The part of each commit's CPU time in which it has the log to itself. Assumed.", Max = 1)]
    public Duration LogLockCpu { get; init; } = new(500);

    [Setting(
        "CPU time to wake a commit that has slept in that queue, as they do when clients outnumber the cores.",
        Max = 1
    )]
    public Duration HandOverCpu { get; init; }

    [Setting(
        "The part of each cache miss's CPU time in which it has the cache to itself; 0 if the cache is sharded.",
        Max = 1
    )]
    public Duration CacheLockCpu { get; init; }

    [Setting("The part of each statement's CPU time in which it has the server's shared state to itself.", Max = 1)]
    public Duration StatementLockCpu { get; init; }

    [Setting("How long a transaction keeps other writers from a row that it has changed.")]
    public RowLocking RowLocks { get; init; }

    internal static string[] Keys =>
        [nameof(LogLockCpu), nameof(HandOverCpu), nameof(CacheLockCpu), nameof(StatementLockCpu), nameof(RowLocks)];
}

public enum RowLocking
{
    None,

    /// <summary>Until its commit is in the log's buffer, as in InnoDB. The next writer may share its sync.</summary>
    UntilLogged,

    /// <summary>Until its commit has ended, with any sync.</summary>
    UntilDurable,
}
