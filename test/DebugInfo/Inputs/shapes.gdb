break shapes.cpp:32
break shapes.cpp:55
run
backtrace
print Total
up
print Count * 5
up
print Scale
print sizeof(Lengths)
print Lengths[2]
print *this
print PerThread
print geometry::Shape::Made
whatis this->Corners
continue
print Thrown
next
continue
