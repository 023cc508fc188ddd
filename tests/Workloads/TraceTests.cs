using System.IO.Compression;
using System.Text;
using IndexSim.Host;
using IndexSim.Host.Running;
using IndexSim.Workloads;
using IndexSim.Workloads.Traces;

namespace IndexSim.Tests;

public sealed class TraceTests : IDisposable
{
    private const string Parts = "'engines': ['lsm-leveled'], 'devices': ['nvme-ssd']";

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Theory]
    [InlineData("timed", 1)]
    [InlineData("count", 1)]
    [InlineData("timed", 3)]
    public void Each_line_of_a_RocksDb_trace_runs_once_in_a_pass(string mode, int passes)
    {
        string file = Path.Combine(Shell.Repository, "tests/Fixtures/traces/rocksdb.txt").Replace('\\', '/');
        string length = passes == 1 ? "" : $", 'operations': {2000 * passes}";
        CaseResult result = Sim.Run(
            $"{Parts}, 'workload': {{ 'type': 'trace', 'file': '{file}' }}, 'run': {{ 'mode': '{mode}'{length} }}"
        );

        Assert.Equal(2000 * passes, result.Metric("operationCount"));
        Assert.Equal(0.692, result.Metric("operations.get.share"));
        Assert.Equal(0.255, result.Metric("operations.put.share"));
        Assert.Equal(0.053, result.Metric("operations.scan.share"));
    }

    [Theory]
    [InlineData("put,a,50\nget,a\nscan,b,7\ndelete,a")]
    [InlineData("# mine\r\n\r\n SET , \"a\" , 50 \r\n  # more\r\nRead,a,0\r\n,,\r\nseek,b,,7\r\nDEL,a\r\n")]
    [InlineData("Key;Time;Scan Length;Value_Size;Operation\na;1;;50.0;write\na;2;;;get\nb;3;7;;scan\na;4;;;remove")]
    [InlineData("op\tkey\tsize\tlength\nput\ta\t50\nget\ta\nscan\tb\t\t7\ndelete\ta")]
    [InlineData("sep=;\nput;a;5e+01\nget;a\nscan;b;7\ndelete;a")]
    [InlineData("put  a 50\nget a\nscan b 7\ndelete a")]
    public void Csv_is_read_as_people_save_it(string text)
    {
        (Call, string, int?, int?)[] expected =
        [
            (Call.Put, "a", 50, null),
            (Call.Get, "a", null, null),
            (Call.Scan, "b", null, 7),
            (Call.Delete, "a", null, null),
        ];
        (string Name, Encoding Encoding)[] files =
        [
            ("t.csv", Encoding.UTF8),
            ("t.csv.gz", Encoding.Unicode),
            ("t.csv.zst", Encoding.ASCII),
        ];
        foreach ((string name, Encoding encoding) in files)
        {
            string path = _shell.PathOf(name);
            Save(path, text, encoding);

            IEnumerable<TraceLine> lines = TraceReader.Read(path);
            Assert.Equal(expected, lines.Select(line => (line.Call, line.Key, line.ValueSize, line.ScanLength)));
        }
    }

    [Theory]
    [InlineData("get,a\n\n# c\nfly,b", 4, "\"fly\" is not an operation")]
    [InlineData("op,key,size\r\nput,a,-1\r\n", 2, "value size")]
    [InlineData("put,a,1.000", 1, "value size")]
    [InlineData("get,a\nget", 2, "no key")]
    [InlineData("get,a\nget,\"b\nget,c\nget,d\n", 2, "quote")]
    [InlineData("op,key\nget,a,b", 2, "at most 2 fields")]
    [InlineData("op,key,value\nput,a,100", 2, "a value or its size")]
    [InlineData("0 0 0 1798198302762189", 1, "-no_key")]
    [InlineData("get,a\nget,b\nget,a\nget,c", 4, "more than 2 distinct keys")]
    [InlineData("key,op\n# a comment\n#tag,get", 3, "a field or a comment")]
    [InlineData("get,a\n#get,b\n#N/A,c", 3, "a field or a comment")]
    [InlineData("op,key\n", 0, "no operations")]
    public void A_bad_line_is_reported_with_its_number(string text, int line, string words)
    {
        var error = Assert.Throws<BadFileException>(() => TraceCensus.Of(_shell.Write("t.csv", text), maxKeys: 2));

        Assert.Equal(line, error.Line);
        Assert.Contains(words, error.Message, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("get,c,30\nget,a,10\nget,b,20\nscan,b,5", "", 3, 60 + 50 + (5 * 16))]
    [InlineData("get,10,30\nget,9,10\nscan,10,5", "", 2, 40 + 30 + (3 * 16))]
    [InlineData("scan,a,5\nput,b,100", "", 1, 116)]
    [InlineData("scan,a,5\nput,b,100", ", 'preload': 'all'", 2, 2 * 116)]
    [InlineData("scan,a,50\nget,b", ", 'otherRows': 8", 10, 11 * 116)]
    [InlineData("0,k,1,4,70,1,get,0\n0,gone,4,0,1,get,0\n1,gone,4,30,1,set,60\n2,gone,4,30,1,gets,0", "", 1, 74 + 34)]
    public void Keys_keep_their_order_and_sizes_and_those_needed_are_loaded(
        string text,
        string settings,
        int loaded,
        int returned
    )
    {
        Machine machine = Sim.Load(Scenario(text, settings));
        Assert.Equal(loaded, machine.Dataset.LiveRows);

        var phase = new PhaseState(machine, machine.Spec.Phases[0], 0);
        new CountRunner(machine).Run(phase, machine.Spec.Phases[0].Operations!.Value);
        Assert.Equal(returned, phase.Foreground()[Counter.BytesReturned]);
    }

    [Fact]
    public void A_sample_keeps_its_share_of_the_keys_and_of_skewed_operations()
    {
        var lines = Enumerable.Range(1, 1600).SelectMany(rank => Enumerable.Repeat($"get,k{rank}", 3200 / rank));
        string text = string.Join('\n', lines);
        TraceCensus census = TraceCensus.Of(_shell.Write("t.csv", text), 10_000);
        TraceKey[] sample = census.Sample(new Scale(16), seed: 1);

        Assert.Equal(100, sample.Length);
        Sim.Near(census.Summary.Operations / 16.0, sample.Sum(key => key.Uses), 0.03);
    }

    [Fact]
    public void Saved_shards_merge_and_report_when_the_trace_is_gone()
    {
        _shell.Write("t.csv", "put,a\nget,a\nget,b");
        string scenario = _shell.Scenario("'workload': { 'type': 'trace', 'file': 't.csv' }");
        string first = _shell.PathOf("1.json");
        string second = _shell.PathOf("2.json");
        string merged = _shell.PathOf("all.json");
        Assert.Equal(0, Shell.Run("run", scenario, "--shard", "1/2", "--output", first).Exit);
        Assert.Equal(0, Shell.Run("run", scenario, "--shard", "2/2", "--output", second).Exit);
        File.Delete(_shell.PathOf("t.csv"));

        Assert.Equal(0, Shell.Run("merge", first, second, "--output", merged).Exit);
        Assert.Equal(0, Shell.Run("report", merged, "--output", _shell.PathOf("all.html")).Exit);
        (int exit, _, string error) = Shell.Run("run", merged);
        Assert.Equal(2, exit);
        Assert.Contains("no such trace", error, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("trace", "maxKeys")]
    [InlineData("dbbench-mixgraph", "writeSizes.sigma")]
    public void Its_settings_are_listed(string name, string key) =>
        Assert.Contains(key, Shell.Run("list", name).Out, StringComparison.Ordinal);

    private static void Save(string path, string text, Encoding encoding)
    {
        Stream file = File.Create(path);
        Stream target = Path.GetExtension(path) switch
        {
            ".gz" => new GZipStream(file, CompressionMode.Compress),
            ".zst" => new ZstdSharp.CompressionStream(file, leaveOpen: false),
            _ => file,
        };
        using var writer = new StreamWriter(target, encoding);
        writer.Write(text);
    }

    private string Scenario(string text, string settings)
    {
        string file = _shell.Write("t.csv", text).Replace('\\', '/');
        return $"{Parts}, 'workload': {{ 'type': 'trace', 'file': '{file}'{settings} }}";
    }
}
