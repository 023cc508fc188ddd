using System.Text.Json.Nodes;

namespace IndexSim.Tests;

public sealed class ImportTests : IDisposable
{
    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public void Imported_options_give_the_measured_write_amplification()
    {
        string measured = Path.Combine(
            Shell.Repository,
            "scenarios/validation/engines/rocksdb-lev-uni-f4-dyn-v100.json"
        );
        JsonNode scenario = JsonNode.Parse(File.ReadAllText(measured))!;
        scenario["engines"] = Import(Fixture("OPTIONS-leveled"))["engines"]!.DeepClone();

        StudyResult result = Study
            .Parse(scenario.ToJsonString())
            .Run(cancellation: TestContext.Current.CancellationToken);

        Sim.Near(6.826, Assert.Single(result.Results).Metric("writeAmp"), 0.07);
    }

    [Fact]
    public void Several_files_make_one_scenario_that_checks()
    {
        string output = _shell.PathOf("out.json");
        var (exit, _, error) = Shell.Run(
            "import",
            Fixture("OPTIONS-leveled"),
            Fixture("OPTIONS-myrocks"),
            Fixture("my.cnf"),
            Fixture("postgresql.conf"),
            Fixture("multi-job-stonewall.json"),
            "-o",
            output
        );
        Assert.Equal(0, exit);
        Assert.Contains("does not record the size of the block cache", error, StringComparison.Ordinal);
        Assert.Equal(
            ["rocksdb OPTIONS-leveled", "rocksdb OPTIONS-myrocks", "innodb", "postgres"],
            Study.Load(output).Cases.Select(one => one.Engine).Distinct()
        );
    }

    [Theory]
    [InlineData(
        "[mysqld]\ninnodb_buffer_pool_size=1G\nloose-innodb-buffer-pool-size = \"2GB\" # "
            + "more\nskip-innodb-doublewrite\nport=1\n[client]\ninnodb_page_size=4k",
        "{'type':'innodb','options':{'innodb_buffer_pool_size':'2G','innodb_doublewrite':0}}"
    )]
    [InlineData(
        "[mysqld]\nrocksdb_default_cf_options=write_buffer_size=8m;"
            + "block_based_table_factory={block_size=16k;filter_policy=bloomfilter:10:false};num_levels=5\n"
            + "rocksdb_block_size=4096\nrocksdb_override_cf_options=a={num_levels=3};default={num_levels=6}\n"
            + "rocksdb_flush_log_at_trx_commit=2",
        "{'type':'myrocks','options':{'block_size':'16k','rocksdb_flush_log_at_trx_commit':2,'write_buffer_size':'8m',"
            + "'filter_policy':'bloomfilter:10:false','num_levels':6,'block_cache_size':'512M',"
            + "'column_families':{'a':{'num_levels':3}}}}"
    )]
    [InlineData(
        "shared_buffers = 1GB\nshared_buffers '2GB' # more\nfsync off\nport = 1",
        "{'type':'postgres','options':{'shared_buffers':'2GB','fsync':'off'}}"
    )]
    [InlineData(
        "[CFOptions \"a\"]\nnum_levels=3\n[CFOptions \"default\"]\nnum_levels=5\n[CFOptions \"b\"]\nnum_levels=4",
        "{'type':'rocksdb','options':{'num_levels':5,'column_families':{'a':{'num_levels':3},'b':{'num_levels':4}}}}"
    )]
    public void Engine_files_are_read_as_their_engines_read_them(string text, string engine) =>
        Same(engine, Import(_shell.Write("file", text))["engines"]![0]);

    [Theory]
    [InlineData(
        "requestdistribution=zipfian",
        "{'mix':{'get':0.95,'update':0.05},'distribution':'ycsb-zipfian','clients':1}"
    )]
    [InlineData(
        "readproportion: 0\nwriteallfields=true\nthreadcount 8",
        "{'mix':{'put':0.05},'distribution':'uniform','clients':8}"
    )]
    [InlineData(
        "updateproportion=0\nscanproportion=1",
        "{'mix':{'get':0.95,'scan':1},'distribution':'uniform','scanLength':1000,'scanLengths':'uniform','clients':1}"
    )]
    public void YCSB_keeps_its_defaults(string text, string workload)
    {
        JsonNode scenario = Import(_shell.Write("file", "recordcount=5000\n" + text));
        Same(workload, scenario["workload"]);
        Same("{'rows':5000,'keySize':23,'valueSize':1000,'loadOrder':'random'}", scenario["data"]);
    }

    [Theory]
    [InlineData(
        "multi-job-stonewall.json",
        "'readLatency':'109.23us','randomReadIops':34899,'writeLatency':'115.11us','randomWriteIops':27571.1,"
            + "'sequentialRead':'745.69MB/s','sequentialWrite':'468.67MB/s','flushLatency':'3269.12us'"
    )]
    [InlineData("note-before-json.txt", "'readLatency':'111.17us'")]
    public void Fio_gives_only_what_it_measured(string name, string figures) =>
        Same($"{{'type':'nvme-ssd',{figures}}}", Import(Fixture(name))["devices"]![0]);

    [Fact]
    public void Old_fio_is_in_microseconds_and_copies_add_up()
    {
        static string Job(int group, int depth, string rw, string read) =>
            $"{{'groupid':{group},'job options':{{'rw':'{rw}'}},'iodepth_level':{{'{depth}':100}},'read':{{{read}}}}}";
        string deep = Job(1, 8, "randread", "'iops':50000,'bw':200000");
        string single = Job(0, 1, "randread", "'iops':10000,'bw':40000,'lat':{'mean':95}");
        string sequential = Job(2, 8, "read", "'iops':100,'bw':102400");
        string jobs = string.Join(',', single, deep, deep, sequential);
        string file = _shell.Write(
            "file",
            Sim.Json($"'fio version':'fio-2.2','global options':{{'direct':'1'}},'jobs':[{jobs}]")
        );

        // The sequential rate is below what the random reads moved, so it is left out.
        Same("{'type':'nvme-ssd','readLatency':'95us','randomReadIops':100000}", Import(file)["devices"]![0]);
    }

    [Theory]
    [InlineData("hello", "file:1: This is not a RocksDB OPTIONS file")]
    [InlineData("", "The file is empty")]
    [InlineData("{\"fio version\":\"3\",\"jobs\":[{\"error\":5,\"read\":{\"iops\":9}}]}", "failed with error 5")]
    [InlineData("maxid1 = 100\naddlink = 9", "LinkBench")]
    [InlineData("[mysqld]\ninnodb_buffer_pool_size = lots", "file:2: ")]
    [InlineData("[mysqld]\nrocksdb_default_cf_options=a={b=c", "file:2: The braces do not match")]
    [InlineData("recordcount=10\nreadproportion=0,5", "file:2: readproportion")]
    [InlineData(
        "{\"fio version\":\"3\",\n\"jobs\":[{\"jobname\":\"a\",\"error\":0,\"read\":{\"iops\":0}}]}",
        "file:2: The fio job \"a\" failed"
    )]
    public void Bad_files_are_refused(string text, string message)
    {
        var (exit, output, error) = Shell.Run("import", _shell.Write("file", text));
        Assert.Equal((2, ""), (exit, output));
        Assert.Contains(message, error, StringComparison.Ordinal);
    }

    private static string Fixture(string name) => Path.Combine(Shell.Repository, "tests/Fixtures/import", name);

    private static void Same(string expected, JsonNode? actual) =>
        Assert.Equal(expected.Replace('\'', '"'), actual?.ToJsonString());

    private static JsonNode Import(string path)
    {
        var (exit, output, error) = Shell.Run("import", path);
        Assert.True(exit == 0, error);
        return JsonNode.Parse(output)!;
    }
}
