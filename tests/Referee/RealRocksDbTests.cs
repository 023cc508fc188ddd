using System.Text.Json.Nodes;
using IndexSim.Cli.Output;
using IndexSim.Referee;
using IndexSim.Referee.Hunting;
using IndexSim.Referee.Playing;

namespace IndexSim.Tests;

/// <summary>Plays tiny scenarios on real RocksDB, through the referee's commands.</summary>
public sealed class RealRocksDbTests : IDisposable
{
    private const string Tiny = """
        'name': 'tiny',
        'data': { 'rows': 5000, 'valueSize': 300, 'loadOrder': 'random', 'secondaryIndexes': [{ 'keySize': 8 }] },
        'workload': { 'mix': { 'get': 1, 'update': 1 }, 'clients': 1 },
        'host': { 'cache': '256KiB' },
        'engines': [{ 'type': 'rocksdb', 'options': {
          'write_buffer_size': 131072, 'target_file_size_base': 131072, 'max_bytes_for_level_base': 524288,
          'filter_policy': 'bloomfilter:10', 'compression': 'kNoCompression', 'rocksdb_version': '11.12'
        } }],
        'devices': ['nvme-ssd'],
        'run': { 'mode': 'count', 'scale': 1, 'warmup': 5000, 'operations': 15000 }
        """;

    private readonly Shell _shell = new();

    public RealRocksDbTests() => Assert.SkipUnless(OperatingSystem.IsLinux(), "The referee runs on Linux.");

    [Fact]
    public void RocksDB_agrees_with_its_model()
    {
        Trial trial = Trial.Play(JsonNode.Parse(Sim.Json(Tiny))!.AsObject(), TestContext.Current.CancellationToken);

        Assert.StartsWith("RocksDB 11.", trial.Version);
        Assert.All(Score.Counts, figure =>
            Assert.InRange(trial.Error(figure)!.Value, -Score.CountTolerance, Score.CountTolerance)
        );

        string saved = _shell.Write("case.json", trial.ToCase());
        Assert.Equal(0, Shell.Run("validate", saved).Exit);
        Assert.Equal(trial.Simulated, Trial.Load(saved, TestContext.Current.CancellationToken).Simulated);
    }

    [Fact]
    public void Run_prints_a_result_that_IndexSim_opens()
    {
        string result = _shell.PathOf("real.json");

        (int exit, _, _) = Referee("run", _shell.Scenario(Tiny), "--set", "run.operations=500", "-o", result);

        JsonNode first = JsonNode.Parse(File.ReadAllText(result))!["results"]![0]!;
        Assert.Equal(0, exit);
        Assert.InRange((double)first["metrics"]!["readsPerOp"]!, 0.5, 1.2);
        Assert.Equal(0, Shell.Run("check", result).Exit);
    }

    [Theory]
    [InlineData("engines.fanout=4", "knows nothing of the model's keys (fanout)")]
    [InlineData("engines.options.write_bufer_size=1", "RocksDB refuses the option write_bufer_size=1")]
    [InlineData("engines=leveldb", "has no real leveldb")]
    public void What_the_real_engine_cannot_follow_is_refused(string assignment, string reason)
    {
        RealStudy real = RealStudy.Play(Sim.Parse(Tiny, assignment), TestContext.Current.CancellationToken);

        CaseResult result = Assert.Single(real.Result.Results);
        Assert.Equal(Status.Unsupported, result.Phase.Status);
        Assert.Contains(reason, result.Warnings[^1]);
    }

    [Fact]
    public void An_option_cannot_lead_out_of_the_referee_s_folder()
    {
        string elsewhere = _shell.PathOf("log");
        Study study = Sim.Parse(
            Tiny,
            $"engines.options.wal_dir={elsewhere}",
            "data.rows=100",
            "run.warmup=0",
            "run.operations=10"
        );

        RealStudy real = RealStudy.Play(study, TestContext.Current.CancellationToken);

        Assert.True(Assert.Single(real.Result.Results).IsFinished);
        Assert.False(Directory.Exists(elsewhere));
    }

    [Fact]
    public void A_scenario_that_is_too_large_to_load_is_refused_at_once()
    {
        (int exit, _, string error) = Referee("compare", _shell.Scenario(Tiny), "--set", "data.rows=15M");

        Assert.Equal(2, exit);
        Assert.Contains("loads every row for real", error);
    }

    public void Dispose() => _shell.Dispose();

    private static (int Exit, string Out, string Error) Referee(params string[] args)
    {
        using StringWriter output = new();
        using StringWriter error = new();
        var terminal = new Terminal(Terminal.Plain(output), Terminal.Plain(error));
        int exit = RefereeApp.Run(args, terminal, TestContext.Current.CancellationToken);
        return (exit, output.ToString(), error.ToString());
    }
}
