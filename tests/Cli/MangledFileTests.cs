using System.Text;

namespace IndexSim.Tests;

/// <summary>
/// A file that is cut short, corrupted or shuffled ends in a result or a message, never in an exception.
/// </summary>
public class MangledFileTests
{
    // Enough to meet each of the five kinds of damage a few times.
    private const int Rounds = 20;

    private const string Scenario = """
        'name': 'small',
        'data': { 'rows': 90, 'valueSize': '10B' },
        'workload': { 'mix': { 'get': 1, 'put': 1 }, 'clients': 2 },
        'engines': ['btree-clustered',
          { 'type': 'rocksdb', 'options': { 'write_buffer_size': '64k' } }],
        'devices': 'simple',
        'run': { 'warmup': 0, 'operations': 60 },
        'expect': { 'metric': 'throughput', 'min': 1 }
        """;

    [Fact]
    public void A_scenario() => Try(Sim.Json(Scenario), (_, file) => ["run", file]);

    [Fact]
    public void A_result_given_to_report() => Try(Saved(), (_, file) => ["report", file]);

    [Fact]
    public void A_shard_given_to_merge()
    {
        string other = Saved("--shard", "2/2");
        Try(Saved("--shard", "1/2"), (shell, file) => ["merge", file, shell.Write("other.json", other)]);
    }

    [Theory]
    [InlineData("OPTIONS-leveled")]
    [InlineData("my.cnf")]
    [InlineData("postgresql.conf")]
    [InlineData("multi-job-stonewall.json")]
    public void A_file_to_import(string name) =>
        Try(File.ReadAllText(Path.Combine(Shell.Repository, "tests/Fixtures/import", name)), (_, file) =>
            ["import", file]
        );

    [Fact]
    public void A_YCSB_workload() =>
        Try(
            "recordcount=1000\noperationcount=50\nreadproportion=0.5\nupdateproportion=0.5\n"
                + "requestdistribution=zipfian\n",
            (_, file) => ["import", file]
        );

    [Theory]
    [InlineData("op,key,size\nput,a,10\nget,a,\nscan,b,3\ndelete,a,\n")]
    [InlineData("0x6B31 1 0 11 100\n0x6B32 0 0 0 101\n0x6B31 2 0 0 102\n0x6B33 6 0 0 103\n")]
    [InlineData("0,k1,2,10,1,set,0\n0,k2,2,0,1,get,0\n1,k1,2,10,2,get,0\n1,k1,2,0,2,delete,0\n")]
    public void A_trace(string trace) =>
        Try(trace, (shell, file) =>
            [
                "run",
                shell.Scenario(
                    $"'engines': 'btree', 'devices': 'simple', 'workload': {{ 'type': 'trace', 'file': "
                        + $"'{Path.GetFileName(file)}' }}"
                ),
            ]
        );

    private static string Saved(params string[] flags)
    {
        using var shell = new Shell();
        return Shell.Run(["run", shell.Scenario(Scenario), "--format", "json", .. flags]).Out;
    }

    private static void Try(string sound, Func<Shell, string, string[]> command)
    {
        using var shell = new Shell();
        var random = new RandomStream(1, "mangling");
        Assert.Equal(0, Shell.Run(command(shell, shell.Write("sound", sound))).Exit);
        Assert.All(Enumerable.Range(0, Rounds), round =>
        {
            string file = shell.PathOf($"mangled{round}");
            File.WriteAllBytes(file, Mangle(sound, random));

            (int exit, _, string error) = Shell.Run(command(shell, file));

            Assert.InRange(exit, 0, 2);
            Assert.True(exit != 2 || error.Length > 0, "The file was refused without a message.");
        });
    }

    private static byte[] Mangle(string text, RandomStream random)
    {
        int Below(int count) => (int)random.NextBelow(count);
        byte[] bytes = Encoding.UTF8.GetBytes(text);
        List<string> lines = [.. text.Split('\n')];
        int one = Below(lines.Count);
        int other = Below(lines.Count);
        switch (Below(5))
        {
            case 0:
                return bytes[..Below(bytes.Length)];
            case 1:
                bytes[Below(bytes.Length)] ^= (byte)(1 << Below(8));
                return bytes;
            case 2:
                (lines[one], lines[other]) = (lines[other], lines[one]);
                break;
            case 3:
                lines.Insert(one, lines[one]);
                break;
            default:
                lines.RemoveAt(one);
                break;
        }

        return Encoding.UTF8.GetBytes(string.Join('\n', lines));
    }
}
