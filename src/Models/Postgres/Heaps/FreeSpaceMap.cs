using IndexSim.Core;

namespace IndexSim.Models.Postgres.Heaps;

/// <summary>
/// Each heap page's free space in one byte, as vacuum or an insert last saw it. The map has pages of its own. A search
/// goes round one of those, and then asks the level above, which learns of new room only when a vacuum ends.
/// </summary>
internal sealed class FreeSpaceMap(int pageSize)
{
    private const int Categories = 256;

    // Half of a map page is a tree over its slots, and headers take the place of 27 more.
    private readonly int _slotsPerMapPage = (pageSize / 2) - 27;
    private readonly int _step = pageSize / Categories;
    private byte[] _room = [];
    private byte[] _mostRoomKnown = [];
    private int[] _nextSlot = [];
    private int _mapPages;
    private int _nextMapPage;

    public void Record(int page, int freeBytes)
    {
        _mapPages = Math.Max(_mapPages, (page / _slotsPerMapPage) + 1);
        Arrays.Reserve(ref _room, _mapPages * _slotsPerMapPage);
        Arrays.Reserve(ref _mostRoomKnown, _mapPages);
        Arrays.Reserve(ref _nextSlot, _mapPages);
        _room[page] = (byte)Math.Min(freeBytes / _step, byte.MaxValue);
    }

    /// <summary>Brings the upper level up to date, and has searches start again from the first page.</summary>
    public void Publish()
    {
        for (int mapPage = 0; mapPage < _mapPages; mapPage++)
        {
            _mostRoomKnown[mapPage] = MostRoom(mapPage);
        }

        _nextMapPage = 0;
        Array.Clear(_nextSlot);
    }

    /// <summary>A page with room, or -1. The search starts in the map page of a page that has been recorded.</summary>
    public int FindNear(int page, int bytes)
    {
        int found = SearchMapPage(page / _slotsPerMapPage, Category(bytes));
        return found >= 0 ? found : Find(bytes);
    }

    /// <summary>A page with room, or -1.</summary>
    public int Find(int bytes)
    {
        byte category = Category(bytes);
        while (true)
        {
            int mapPage = SearchRound(_mostRoomKnown.AsSpan(0, _mapPages), _nextMapPage, category);
            if (mapPage < 0)
            {
                return -1;
            }

            _nextMapPage = mapPage;
            int page = SearchMapPage(mapPage, category);
            if (page >= 0)
            {
                return page;
            }

            _mostRoomKnown[mapPage] = MostRoom(mapPage);
        }
    }

    private static int SearchRound(ReadOnlySpan<byte> slots, int start, byte category)
    {
        int after = slots[start..].IndexOfAnyInRange(category, byte.MaxValue);
        return after >= 0 ? start + after : slots[..start].IndexOfAnyInRange(category, byte.MaxValue);
    }

    private byte Category(int bytes) => (byte)Math.Clamp(Size.Units(bytes, _step), 1, byte.MaxValue);

    private Span<byte> SlotsOf(int mapPage) => _room.AsSpan(mapPage * _slotsPerMapPage, _slotsPerMapPage);

    private int SearchMapPage(int mapPage, byte category)
    {
        int slot = SearchRound(SlotsOf(mapPage), _nextSlot[mapPage], category);
        if (slot < 0)
        {
            return -1;
        }

        _nextSlot[mapPage] = slot + 1;
        return (mapPage * _slotsPerMapPage) + slot;
    }

    private byte MostRoom(int mapPage)
    {
        byte most = 0;
        foreach (byte room in SlotsOf(mapPage))
        {
            most = Math.Max(most, room);
        }

        return most;
    }
}
