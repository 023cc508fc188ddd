using System.Text.Json.Nodes;
using IndexSim.Reports.Html;

namespace IndexSim.Tests;

/// <summary>Every result that can be written opens again, whole, and with no other file at hand.</summary>
public sealed class ReadBackTests : IDisposable
{
    private static readonly string[] Engines =
    [
        "'btree', 'raw'",
        "'silt', 'lsm-leveled'",
        "'bitcask', { 'type': 'rocksdb', 'options': { 'write_buffer_size': '64K' } }",
    ];

    // Among them are a drive that is too small, memory that is too small, a rate too high, and scans for hash tables.
    private static readonly string[] Machines =
    [
        "'devices': 'simple'",
        "'devices': { 'type': 'simple', 'capacity': '1MiB' }",
        "'devices': { 'type': 'sata-ssd', 'price': 80 }, 'host': { 'memory': '1MiB', 'cache': '1MiB' }",
        "'devices': 'hdd', 'host': { 'cache': '64KiB' }",
    ];

    private static readonly string[] Workloads =
    [
        "'mix': { 'get': 1 }",
        "'mix': { 'put': 1 }, 'rate': '50M'",
        "'mix': { 'scan': 1, 'insert': 1 }, 'scanLength': 5",
    ];

    private static readonly string[] Extras =
    [
        "'seed': 2",
        "'sweep': { 'seed': [1, 2] }",
        "'phases': [{ 'name': 'a' }, { 'name': 'b', 'workload': { 'clients': 2 } }]",
    ];

    private readonly Shell _shell = new();

    [Fact]
    public void Any_result_of_run_or_size_reads_back()
    {
        var random = new RandomStream(1, "scenarios");
        HashSet<Status> seen = [];
        for (int round = 0; round < 36; round++)
        {
            string Draw(string[] choices) => choices[random.NextBelow(choices.Length)];
            Study study = Sim.Parse(
                $$"""
                'data': { 'rows': 2000, 'valueSize': 1000 }, 'run': { 'warmup': 0, 'operations': 300 },
                'engines': [{{Draw(Engines)}}], {{Draw(Machines)}}, 'workload': { {{Draw(Workloads)}} }, {{Draw(
                    Extras
                )}},
                'requirements': { 'rate': 1000, 'latencyP99': '5ms', 'life': '3y' }
                """
            );
            study = round % 4 == 0 ? study.ForSizing() : study;
            StudyResult result = round % 3 == 0 ? Interrupted(study) : InShards(study, count: round % 3);

            AssertReadsBack(result);
            seen.UnionWith(result.Results.Select(one => one.Phase.Status));
        }

        Assert.Equal(Enum.GetValues<Status>(), seen.Order());
    }

    [Theory]
    [InlineData("'seed': 1")]
    [InlineData("'sweep': { 'workload.file': ['a.csv', 'b.csv'] }")]
    [InlineData("'sweep': { 'workload': [{ 'type': 'trace', 'file': 'b.csv' }, 'ycsb-c'], 'devices': ['d.json'] }")]
    public void A_result_opens_as_it_was_when_its_files_have_changed_or_gone(string extra)
    {
        StudyResult result = RunOnFiles(extra);
        _shell.Write("a.csv", "no longer a trace");
        File.Delete(_shell.PathOf("b.csv"));
        File.Delete(_shell.PathOf("d.json"));

        StudyResult opened = AssertReadsBack(result);

        Assert.Equal(
            result.Study.Cases.Select(one => one.Spec.Data.Rows),
            opened.Study.Cases.Select(one => one.Spec.Data.Rows)
        );
    }

    [Fact]
    public void A_result_with_no_list_of_traces_opens_without_them()
    {
        JsonObject saved = RunOnFiles("'sweep': { 'workload': [{ 'type': 'trace', 'file': 'b.csv' }] }").ToJson();
        Assert.True(saved.Remove("traces"));
        File.Delete(_shell.PathOf("a.csv"));
        File.Delete(_shell.PathOf("b.csv"));

        JsonObject opened = StudyResult.Load(_shell.Write("old.json", saved.ToJsonString())).ToJson();

        Assert.Equal(saved["results"]!.ToJsonString(), opened["results"]!.ToJsonString());
    }

    public void Dispose() => _shell.Dispose();

    private static StudyResult Interrupted(Study study)
    {
        using var stop = new CancellationTokenSource();
        void StopAfterOneCase(CaseProgress progress)
        {
            if (progress.IsDone)
            {
                stop.Cancel();
            }
        }

        var options = new RunOptions
        {
            Jobs = 1,
            Cancellation = stop.Token,
            Progress = StopAfterOneCase,
        };
        return Assert.Throws<InterruptedException>(() => study.Run(options)).Finished[0];
    }

    private StudyResult InShards(Study study, int count)
    {
        List<string> files = [];
        for (int index = 1; index <= count; index++)
        {
            StudyResult part = study.Run(new RunOptions { Jobs = 1, Shard = Shard.Parse($"{index}/{count}") });
            AssertReadsBack(part);
            files.Add(_shell.Write($"shard{index}.json", part.ToJson().ToJsonString()));
        }

        return StudyResult.Merge(files);
    }

    private StudyResult RunOnFiles(string extra)
    {
        _shell.Write("a.csv", "get,a\nput,b\n");
        _shell.Write("b.csv", "get,a\nget,b\nget,c\n");
        _shell.Write("d.json", Sim.Json("'type': 'simple'"));
        string scenario = _shell.Scenario(
            $"'workload': {{ 'type': 'trace', 'file': 'a.csv' }}, 'engines': 'btree', 'devices': 'd.json', {extra}"
        );
        return Study.Load(scenario).Run(cancellation: TestContext.Current.CancellationToken);
    }

    private StudyResult AssertReadsBack(StudyResult result)
    {
        string saved = result.ToJson().ToJsonString();
        StudyResult opened = StudyResult.Load(_shell.Write("result.json", saved));

        Assert.Equal(saved, opened.ToJson().ToJsonString());
        Assert.StartsWith("<!DOCTYPE html>", ReportPage.Of(opened));
        return opened;
    }
}
