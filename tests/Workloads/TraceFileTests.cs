using System.IO.Compression;
using System.Text;
using IndexSim.Workloads.Traces;

namespace IndexSim.Tests;

/// <summary>Traces that were cut short, or saved with titles, counts and columns of their own.</summary>
public sealed class TraceFileTests : IDisposable
{
    private readonly Shell _shell = new();

    [Fact]
    public void A_gzip_file_is_refused_wherever_it_is_cut()
    {
        byte[] whole = Gzip(string.Concat(Enumerable.Range(0, 100).Select(key => $"get,user{key}\n")));
        string path = _shell.PathOf("t.csv.gz");
        for (int length = 1; length < whole.Length; length++)
        {
            File.WriteAllBytes(path, whole[..length]);

            Assert.Contains("cut short", Assert.Throws<BadFileException>(() => TraceReader.Read(path).Count()).Message);
        }
    }

    [Fact]
    public void Gzip_files_that_were_joined_are_one_trace()
    {
        File.WriteAllBytes(_shell.PathOf("t.csv.gz"), [.. Gzip("get,a\n"), .. Gzip("get,b\n")]);

        Assert.Equal(["a", "b"], TraceReader.Read(_shell.PathOf("t.csv.gz")).Select(line => line.Key));
    }

    [Theory]
    [InlineData("op_count")]
    [InlineData("count")]
    public void A_count_column_repeats_its_line(string column)
    {
        CaseResult result = Replay($"key,op,size,{column}\na,SET,82,1\na,GET,82,9\nb,GET,208,20\n");

        Assert.Equal(30, result.Metric("operationCount"));
        Assert.Equal(29.0 / 30, result.Metric("operations.get.share"), 4);
    }

    [Fact]
    public void A_scans_count_is_its_length()
    {
        TraceLine line = Assert.Single(TraceReader.Read(_shell.Write("t.csv", "op,key,count\nscan,a,7\n")));

        Assert.Equal((7, 1), (line.ScanLength, line.Times));
    }

    [Fact]
    public void Ignored_columns_and_titles_are_named()
    {
        string notes = string.Join(' ', Replay("Monday\ntime,op,key,ttl\n1,get,a,60\n").Warnings);

        Assert.Contains("ignored: \"time\", \"ttl\"", notes);
        Assert.Contains("title: \"Monday\"", notes);
    }

    [Theory]
    [InlineData("op,key,size\nput,a,\"1,200\"\nget,a,", 2)]
    [InlineData("Orders, as of 3 May\n\nop;key;size\nput;a;1,200\nget;a;", 4)]
    [InlineData("Read test\nop,key,size\nput,a,1200\nget,a,", 3)]
    [InlineData("The 3.5\" disks,,\r,,\rput,a,1200\rget,a,", 3)]
    [InlineData("sep=;\nput;a;1200\nget;a", 2)]
    public void Titles_and_grouped_digits_change_no_operation(string text, int line)
    {
        TraceLine[] lines = [.. TraceReader.Read(_shell.Write("t.csv", text))];

        Assert.Equal([(line, 1200), (line + 1, null)], lines.Select(one => (one.Number, one.ValueSize)));
    }

    [Theory]
    [InlineData("gte,a\nget,b\nget,c", 1)]
    [InlineData("get,a\nop,key\nget,c", 2)]
    [InlineData("put;a;1,2", 1)]
    [InlineData("op,key,op_count\nget,a,0", 2)]
    public void A_mistake_is_not_taken_for_a_title_or_a_number(string text, int line) =>
        Assert.Equal(
            line,
            Assert.Throws<BadFileException>(() => TraceReader.Read(_shell.Write("t.csv", text)).Count()).Line
        );

    public void Dispose() => _shell.Dispose();

    private static byte[] Gzip(string text)
    {
        using var bytes = new MemoryStream();
        using (var gzip = new GZipStream(bytes, CompressionMode.Compress))
        {
            gzip.Write(Encoding.UTF8.GetBytes(text));
        }

        return bytes.ToArray();
    }

    private CaseResult Replay(string trace) =>
        Sim.Run("'workload': 'trace', 'engines': 'btree'", $"workload.file={_shell.Write("t.csv", trace)}");
}
