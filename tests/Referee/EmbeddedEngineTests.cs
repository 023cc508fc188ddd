using IndexSim.Referee.Engines;
using IndexSim.Referee.Engines.Lmdb;
using IndexSim.Referee.Playing;

namespace IndexSim.Tests;

/// <summary>Plays a tiny scenario on real SQLite and real LMDB, and holds their models to what those counted.</summary>
public class EmbeddedEngineTests
{
    private const string LmdbRequired = "INDEXSIM_REQUIRE_LMDB";

    // Some values overflow, and the mix splits and merges pages.
    private const string Rows = """
        'data': {
          'rows': 3000, 'keySize': 16, 'valueSize': 1200, 'valueDistribution': 'uniform', 'loadOrder': 'random',
          'secondaryIndexes': [{ 'keySize': 8 }]
        },
        'workload': {
          'mix': { 'get': 3, 'update': 3, 'insert': 2, 'delete': 2 }, 'clients': 1, 'rowsPerTransaction': 5
        },
        'host': { 'cache': '1MiB' }, 'devices': 'nvme-ssd',
        'run': { 'mode': 'count', 'scale': 1, 'warmup': 500, 'operations': 2000 }
        """;

    private static readonly string[] Shared = ["writeAmp", "spaceAmp", "structure.height", "structure.leafPages"];

    [Theory]
    [InlineData("'journal_mode': 'WAL', 'wal_autocheckpoint': 100, 'without_rowid': true")]
    [InlineData("'journal_mode': 'TRUNCATE'")]
    public void Sqlite_agrees_with_its_model(string options) =>
        Compare("sqlite", $"{options}, 'synchronous': 'OFF'", [.. Shared, "walAmp", "readsPerOp"]);

    [Theory]
    [InlineData(4096)]
    [InlineData(16_384)]
    public void Lmdb_agrees_with_its_model(int pageSize)
    {
        Assert.SkipUnless(
            LmdbLibrary.IsInstalled || Environment.GetEnvironmentVariable(LmdbRequired) is { Length: > 0 },
            "LMDB's library is not installed."
        );
        Compare("lmdb", $"'MDB_NOSYNC': true, 'page_size': {pageSize}", Shared);
    }

    private static void Compare(string engine, string options, string[] metrics)
    {
        Assert.SkipUnless(ThreadIo.IsCounted, "This system does not count the bytes that a thread writes.");
        Study study = Sim.Parse($"{Rows}, 'engines': [{{ 'type': '{engine}', 'options': {{ {options} }} }}]");

        CaseResult real = Assert.Single(RealStudy.Play(study, TestContext.Current.CancellationToken).Result.Results);
        CaseResult model = Assert.Single(study.Run(cancellation: TestContext.Current.CancellationToken).Results);

        Assert.All(metrics, metric => Sim.Near(real.Metric(metric), model.Metric(metric), 0.03));
    }
}
