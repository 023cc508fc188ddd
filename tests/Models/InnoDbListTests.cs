using IndexSim.Models.InnoDb;

namespace IndexSim.Tests;

public class InnoDbListTests
{
    private const int Capacity = 1000;

    private readonly Cache _cache = new(new InnoDbList.Settings(), () => Capacity);
    private readonly List<int> _frames = [];

    private int OldPages => _frames.Distinct().Count(frame => _cache.Queues.Mark(frame) == InnoDbList.Old);

    [Theory]
    [InlineData(511, 0)]
    [InlineData(512, 189 - 20)]
    [InlineData(Capacity, 370 + 20)]
    public void The_old_part_appears_at_512_pages_and_stays_within_20_of_its_share(int pages, int oldPages)
    {
        Read(pages);

        Assert.Equal(oldPages, OldPages);
    }

    [Fact]
    public void The_first_pages_read_are_the_first_to_leave_and_a_scan_spares_the_young_ones()
    {
        Read(10 * Capacity);

        Assert.False(_cache.Holds(_frames[0], id: 1));
        Assert.True(_cache.Holds(_frames[300], id: 301));
    }

    [Fact]
    public void After_a_batch_of_evictions_some_pages_that_were_only_read_are_young()
    {
        Read(Capacity);
        for (int i = 0; i < 200; i++)
        {
            _cache.Evict(_cache.Queues.Oldest(InnoDbList.Old));
        }

        Read(200);

        // With the first new page, 801 keep 296 - 20 old ones, which leaves 525 young. A full list has 610.
        Assert.Equal(610 - 525, _frames.TakeLast(200).Count(frame => _cache.Queues.Mark(frame) == InnoDbList.Young));
    }

    private void Read(int pages)
    {
        for (int i = 0; i < pages; i++)
        {
            _frames.Add(_cache.Add(id: _frames.Count + 1, size: 1));
        }
    }
}
