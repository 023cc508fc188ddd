namespace IndexSim.Tests;

/// <summary>The validation cases that take a second or two. <c>indexsim validate</c> runs them all.</summary>
public class ValidationTests
{
    [Theory]
    [InlineData("btree-random-load")]
    [InlineData("btree-scan-clustering")]
    [InlineData("flash-fifo-50")]
    [InlineData("flash-greedy-72")]
    [InlineData("index-log-space-200")]
    [InlineData("queue-closed-loop")]
    [InlineData("queue-md1-800")]
    [InlineData("rocksdb-lev-uni-f4-dyn-v100")]
    [InlineData("rocksdb-get-blob-b10-c1")]
    [InlineData("rocksdb-scan10-universal-c1")]
    [InlineData("innodb-update-uniform-5-nodw")]
    [InlineData("postgres-scan-seqload-20")]
    [InlineData("wiredtiger-update-10")]
    [InlineData("seek-over-tombstones")]
    public void The_case_holds(string name)
    {
        IReadOnlyList<Check> checks = Study
            .Load(name)
            .Run(cancellation: TestContext.Current.CancellationToken)
            .Checks();

        Assert.NotEmpty(checks);
        Assert.All(checks, check =>
            Assert.True(check.Outcome == Outcome.Held, $"{check.Expectation.Metric} is {check.Simulated}")
        );
    }
}
